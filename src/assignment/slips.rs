//! The price of slips, as it is written.

use schemars::JsonSchema;
use serde::Deserialize;

use super::checks::Amount;
use super::model::SlipPrice;
use crate::model::{Case, Group};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct RawSlips {
    /// What each slip costs.
    deduct: Amount,
    /// What all slips together can cost.
    cap: Option<Amount>,
}

impl RawSlips {
    pub fn price(&self, groups: &[Group], cases: &[Case]) -> SlipPrice {
        let worth = super::checks::worth(groups, cases);
        SlipPrice { deduct: self.deduct.of(worth), cap: self.cap.map_or(f64::INFINITY, |cap| cap.of(worth)) }
    }
}
