use super::*;
use crate::run::linux::sandbox::{Policy, Role};
use crate::run::linux::sys::Interception;

/// What the kernel would answer, by the rules of classic BPF.
fn interpret(program: &[sock_filter], architecture: u32, number: u32, args: [u32; 6]) -> u32 {
    let (mut a, mut x, mut place) = (0u32, 0u32, 0);
    loop {
        let sock_filter { code, jt, jf, k } = program[place];
        let skip = |test: bool| usize::from(if test { jt } else { jf });
        place += 1;
        match (code, k) {
            (0x20, 0) => a = number,
            (0x20, 4) => a = architecture,
            (0x20, _) => a = args[(k as usize - 16) / 8],
            (0x00, _) => a = k,
            (0x54, _) => a &= k,
            (0x6c, _) => a <<= x,
            (0x07, _) => x = a,
            (0x87, _) => a = x,
            (0x15, _) => place += skip(a == k),
            (0x35, _) => place += skip(a >= k),
            (0x45, _) => place += skip(a & k != 0),
            (0x06, _) => return k,
            _ => panic!("unknown instruction {code:#x}"),
        }
    }
}

fn meaning(rule: &Rule, args: [u32; 6]) -> u32 {
    match rule.outcome(args.map(u64::from)) {
        Rule::Allow => libc::SECCOMP_RET_ALLOW,
        Rule::Hold => libc::SECCOMP_RET_USER_NOTIF,
        Rule::Errno(errno) => libc::SECCOMP_RET_ERRNO | *errno as u32,
        Rule::If { .. } => unreachable!("an outcome tests nothing"),
    }
}

fn telling_values(rule: &Rule) -> Vec<u32> {
    match rule {
        Rule::If { mask, one_of, then, otherwise, .. } => {
            let near = one_of.iter().flat_map(|value| [*value, value + 1, value | !mask]);
            near.chain(telling_values(then)).chain(telling_values(otherwise)).collect()
        }
        _ => vec![0, u32::MAX],
    }
}

#[test]
fn every_filter_does_what_its_table_says_for_every_call() {
    let mut dice = fastrand::Rng::with_seed(1);
    let (notifier, tracer) = (Some(Interception::Notifier), Some(Interception::Tracer));
    for (confined, interception, landlock) in
        [(true, notifier, 9), (true, None, 0), (true, notifier, 1), (true, tracer, 0), (false, notifier, 6)]
    {
        let policy = Policy {
            confined,
            interception,
            landlock,
            separate_user: landlock == 0,
            holds_mappings: landlock == 1,
        };
        for role in Role::ALL {
            let (rules, default) = policy.rules(role);
            let program = compile(&rules, &default, libc::SECCOMP_RET_USER_NOTIF);
            let x32 = (0..600).map(|number| 0x4000_0000 + number);
            for number in (0..1100).chain(x32).chain([u32::MAX]) {
                let rule = rules.get(&number.into()).unwrap_or(&default);
                let values = telling_values(rule);
                for _ in 0..values.len().pow(2) {
                    let args = [(); 6].map(|()| values[dice.usize(..values.len())]);
                    assert_eq!(
                        interpret(&program, ARCHITECTURE, number, args),
                        meaning(rule, args),
                        "{number}"
                    );
                    assert_eq!(interpret(&program, 0x4000_0003, number, args), meaning(&default, args));
                }
            }
        }
    }
}
