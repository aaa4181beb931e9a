use super::*;

#[test]
fn a_roster_adds_names_aliases_and_those_who_handed_in_nothing() {
    let roster = "CS101, autumn\r\n\r\nStudent ID;Surname;First name;E-mail\r\n\
        17.0;Okafor;Ada;aokafor@example.edu\r\n18;Núñez;José;jn@example.edu\r\n19;Li;Bo;bli@example.edu\r\n20;Rao;Cy;\r\nTotal;;;\r\n";
    let class = Desk::new().with_roster(roster).class(&[
        ("017.c", b"a"),
        ("Jose Nunez/a.c", b"j"),
        ("BLi.c", b"b"),
        ("di.c", b"d"),
    ]);
    assert_eq!(
        summary(&class),
        [
            "Ada Okafor (017): 017.c=a",
            "Cy Rao (20): missing: nothing was handed in",
            "Bo Li (BLi): BLi.c=b",
            "José Núñez (Jose Nunez): a.c=j",
            "di: di.c=d",
        ]
    );
    assert_eq!(class.submissions[2].aliases, ["19", "bli@example.edu"]);
    assert_eq!(class.notices, ["di is not on the roster"]);
}

#[test]
fn a_canvas_gradebook_is_a_roster_and_is_joined_by_id_alone() {
    let roster = "Student,ID,SIS Login ID,Section,Lab (1)\n,,,,Manual Posting\n    Points Possible,,,,10\n\
        \"Li, Bo\",4821,bli,A,\n\"Li, Bo\",4822,bli2,A,\n\"Student, Test\",4899,x,A,\n";
    let class = Desk::new()
        .with_roster(roster)
        .class(&[("libo_4822_90311_a.c", b"a"), ("libo_4830_90312_a.c", b"b")]);
    assert_eq!(
        summary(&class),
        ["Li, Bo (4821): missing: nothing was handed in", "Li, Bo (4822): a.c=a", "libo (4830): a.c=b"]
    );
}

#[test]
fn a_groups_work_goes_to_its_members_and_not_to_whoever_has_its_number() {
    let roster = "Identifier,Full name,Group\nParticipant 58,Ada Okafor,Team Lynx\nParticipant 59,Bo Li,Team Otter\nParticipant 60,Cy Rao,Team Otter\n";
    let class = Desk::new().with_roster(roster).class(&[("Team Otter_58_assignsubmission_file/a.c", b"o")]);
    assert_eq!(
        summary(&class),
        ["Ada Okafor (58): missing: nothing was handed in", "Bo Li (59): a.c=o", "Cy Rao (60): a.c=o"]
    );
}

#[test]
fn namesakes_are_never_guessed_between_nor_called_absent() {
    let roster = "OrgDefinedId,Username,Last Name,First Name\n#1,#bli,Li,Bo\n#2,#bli2,Li,Bo\n#51235,#crao,Rao,Cy\n#4,#aokafor,Okafor,Ada\n";
    let class = Desk::new().with_roster(roster).class(&[
        ("51234-88107 - Bo Li - Oct 4, 2026 926 PM - a.c", b"b"),
        ("51235-88107 - Ada Okafor - Oct 4, 2026 926 PM - a.c", b"a"),
    ]);
    assert_eq!(
        summary(&class),
        [
            "Bo Li (51234): a.c=b",
            "Ada Okafor (51235): a.c=a",
            "Cy Rao (crao): missing: nothing was handed in"
        ]
    );
    assert_eq!(class.submissions[0].aliases, [""; 0]);
    assert_eq!(class.submissions[1].aliases, ["aokafor", "4"]);
    assert_told(&class.notices, "Bo Li (51234) may be Bo Li (bli) or Bo Li (bli2)");
}

#[test]
fn a_roster_is_read_whatever_its_rows_hold_or_repeat() {
    for roster in [
        ",name,id,role\n0,Ada Okafor,4821,Student\n1,Bo Li,4822,Student\n",
        "Student,list\nname,id\nAda Okafor,4821\nAda Okafor,4821\nBo Li,4822\nBo Li,4822\n",
        "\"name\", \"id\"\n\"Ada Okafor\", \"4821\"\n\"Bo Li\", \"4822\"\n",
    ] {
        let class = Desk::new().with_roster(roster).class(&[("4821.c", b"a")]);
        let expected = ["Ada Okafor (4821): 4821.c=a", "Bo Li (4822): missing: nothing was handed in"];
        assert_eq!(
            (summary(&class), &class.notices),
            (expected.map(String::from).into(), &vec![]),
            "{roster}"
        );
    }
}

#[test]
fn a_moodle_worksheet_in_any_language_is_a_roster() {
    let roster = "Identificador,Nombre completo,Dirección de correo,Estado,Calificación,Máxima,Cambiable,Modificada\n\
        Participante7301,Ana Ruiz,a1@example.edu,Enviado,,\"10,00\",Sí,-\n\
        Participante7302,Ana Ruiz,a2@example.edu,Sin entrega,,\"10,00\",Sí,-\n";
    let class = Desk::new().with_roster(roster).class(&[("Ana Ruiz_7301_assignsubmission_file/a.c", b"a")]);
    assert_eq!(
        summary(&class),
        ["Ana Ruiz (7301): a.c=a", "Ana Ruiz (7302): missing: nothing was handed in"]
    );
}

#[test]
fn usernames_that_look_like_participants_keep_their_letters() {
    let roster =
        "Username,Name,Email,Year,Lab 1,Lab 2\ns1,Ada,a@example.edu,1,5,5\ns2,Bo,b@example.edu,1,4,5\n";
    let class = Desk::new().with_roster(roster).class(&[("s1.c", b"a")]);
    assert_eq!(summary(&class), ["Ada (s1): s1.c=a", "Bo (s2): missing: nothing was handed in"]);
}
