//! Compiles a table of system calls into a seccomp program.
//!
//! The kernel turns the program into machine code for every run, in time that grows with its length.
//! So the allowed calls are a bitmap, and calls with one rule share its instructions.

use std::collections::BTreeMap;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_IMM, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_LD, BPF_LSH, BPF_MISC,
    BPF_RET, BPF_TAX, BPF_TXA, BPF_W, BPF_X, sock_filter,
};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

const NUMBER_OFFSET: u32 = 0;
const ARCHITECTURE_OFFSET: u32 = 4;
const ARGS_OFFSET: u32 = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    Allow,
    /// Until the supervisor has answered.
    Hold,
    /// Zero pretends that the call worked.
    Errno(i32),
    /// Tests the low 32 bits of an argument.
    If {
        arg: u32,
        mask: u32,
        one_of: Vec<u32>,
        then: Box<Rule>,
        otherwise: Box<Rule>,
    },
}

impl Rule {
    pub fn when(arg: u32, one_of: &[u32], then: Self, otherwise: Self) -> Self {
        Self::when_masked(arg, u32::MAX, one_of, then, otherwise)
    }

    pub fn when_masked(arg: u32, mask: u32, one_of: &[u32], then: Self, otherwise: Self) -> Self {
        Self::If { arg, mask, one_of: one_of.to_vec(), then: then.into(), otherwise: otherwise.into() }
    }

    /// This rule, with `next` deciding whatever it would allow.
    pub fn and(&self, next: &Self) -> Self {
        match self {
            Self::Allow => next.clone(),
            Self::If { arg, mask, one_of, then, otherwise } => {
                Self::when_masked(*arg, *mask, one_of, then.and(next), otherwise.and(next))
            }
            decided => decided.clone(),
        }
    }

    /// What becomes of a call with these arguments.
    #[cfg(test)]
    pub fn outcome(&self, args: [u64; 6]) -> &Self {
        match self {
            Self::If { arg, mask, one_of, then, otherwise } => {
                if one_of.contains(&(args[*arg as usize] as u32 & mask)) { then } else { otherwise }
                    .outcome(args)
            }
            decided => decided,
        }
    }
}

/// Calls that are not in `rules`, and calls made as another architecture, get `default`.
/// `hold` is the kernel's action for [`Rule::Hold`].
pub fn compile(rules: &BTreeMap<i64, Rule>, default: &Rule, hold: u32) -> Vec<sock_filter> {
    let mut allowed: BTreeMap<u32, u32> = BTreeMap::new();
    let mut others: Vec<(u32, &Rule)> = Vec::new();
    for (&number, rule) in rules.iter().filter(|&(_, rule)| rule != default) {
        let number = number as u32;
        match rule {
            Rule::Allow => *allowed.entry(number / 32).or_default() |= 1 << (number % 32),
            _ => others.push((number, rule)),
        }
    }
    let mut program = Assembler { hold, ..Assembler::default() };
    for rule in [default, &Rule::Allow].into_iter().chain(others.iter().map(|&(_, rule)| rule)) {
        program.rule(rule);
    }
    let fallback = program.rule(default);
    let not_allowed = program.look_up(&others, fallback);
    let start = program.bitmap(&allowed, not_allowed);
    program.jump(BPF_JEQ, ARCHITECTURE, start, fallback);
    program.load(ARCHITECTURE_OFFSET);
    program.code.into_iter().rev().collect()
}

/// An instruction's place, counted from the end.
type Label = usize;

/// Writes the program from its end, since a jump can only go forwards and its target must be known.
#[derive(Default)]
struct Assembler {
    hold: u32,
    code: Vec<sock_filter>,
    rules: Vec<(Rule, Label)>,
}

impl Assembler {
    fn rule(&mut self, rule: &Rule) -> Label {
        if let Some(&(_, label)) = self.rules.iter().find(|(known, _)| known == rule) {
            return label;
        }
        let label = match rule {
            Rule::Allow => self.statement(BPF_RET, libc::SECCOMP_RET_ALLOW),
            Rule::Hold => self.statement(BPF_RET, self.hold),
            Rule::Errno(errno) => self.statement(BPF_RET, libc::SECCOMP_RET_ERRNO | *errno as u32),
            Rule::If { arg, mask, one_of, then, otherwise } => {
                let (then, otherwise) = (self.rule(then), self.rule(otherwise));
                one_of.iter().fold(otherwise, |next, &value| self.jump(BPF_JEQ, value, then, next));
                if *mask != u32::MAX {
                    self.statement(BPF_ALU | BPF_AND, *mask);
                }
                self.load(ARGS_OFFSET + 8 * arg)
            }
        };
        self.rules.push((rule.clone(), label));
        label
    }

    /// Each call's rule must have been written already.
    fn look_up(&mut self, calls: &[(u32, &Rule)], fallback: Label) -> Label {
        let mut next = fallback;
        for span in calls.chunk_by(|one, other| one.0 + 1 == other.0 && one.1 == other.1).rev() {
            let (first, rule) = (span[0].0, self.rule(span[0].1));
            next = if span.len() == 1 {
                self.jump(BPF_JEQ, first, rule, next)
            } else {
                let not_below = self.jump(BPF_JGE, first + span.len() as u32, next, rule);
                self.jump(BPF_JGE, first, not_below, fallback)
            };
        }
        if calls.is_empty() { fallback } else { self.load(NUMBER_OFFSET) }
    }

    /// `words` has a bit for each of 32 calls, under their number divided by 32.
    fn bitmap(&mut self, words: &BTreeMap<u32, u32>, unset: Label) -> Label {
        let Some(&last) = words.keys().last() else { return unset };
        let allow = self.rule(&Rule::Allow);
        let mut next = unset;
        for index in (0..=last).rev() {
            let mut within = unset;
            if let Some(&word) = words.get(&index) {
                self.jump(BPF_JSET, word, allow, unset);
                within = self.statement(BPF_MISC | BPF_TXA, 0);
            }
            next = self.jump(BPF_JGE, 32 * (index + 1), next, within);
        }
        // Read upwards: X = 1 << (number % 32), and A = number.
        self.load(NUMBER_OFFSET);
        self.statement(BPF_MISC | BPF_TAX, 0);
        self.statement(BPF_ALU | BPF_LSH | BPF_X, 0);
        self.statement(BPF_LD | BPF_IMM, 1);
        self.statement(BPF_MISC | BPF_TAX, 0);
        self.statement(BPF_ALU | BPF_AND, 31);
        self.load(NUMBER_OFFSET)
    }

    fn load(&mut self, offset: u32) -> Label {
        self.statement(BPF_LD | BPF_W | BPF_ABS, offset)
    }

    fn statement(&mut self, code: u32, k: u32) -> Label {
        self.code.push(sock_filter { code: code as u16, jt: 0, jf: 0, k });
        self.code.len()
    }

    fn jump(&mut self, test: u32, k: u32, then: Label, otherwise: Label) -> Label {
        let distance = |label| u8::try_from(self.code.len() - label).expect("the program is short");
        let (jt, jf) = (distance(then), distance(otherwise));
        self.code.push(sock_filter { code: (BPF_JMP | test) as u16, jt, jf, k });
        self.code.len()
    }
}

#[cfg(test)]
mod tests;
