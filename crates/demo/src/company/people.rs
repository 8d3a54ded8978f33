//! People, service principals and groups. Everyone here is made up.

pub const ACCOUNT_ADMIN: &str = "priya.raman";
pub const DEACTIVATED: &[&str] = &["tom.becker", "lena.fischer"];

/// Each team's name and size. Everyone is in exactly one.
pub const TEAMS: &[(&str, usize)] = &[
    ("emea-analysts", 14),
    ("apac-analysts", 10),
    ("amer-analysts", 12),
    ("data-platform", 6),
    ("data-engineers", 16),
    ("data-scientists", 12),
    ("accounting", 14),
    ("financial-planning", 8),
    ("treasury", 4),
    ("people-ops", 8),
    ("payroll-team", 4),
    ("growth-marketing", 14),
    ("brand-marketing", 8),
    ("customer-support", 22),
    ("supply-planning", 10),
    ("warehouse-ops", 16),
    ("internal-audit", 4),
    ("privacy-office", 3),
    ("leadership", 6),
    ("contractors", 9),
];

/// The other groups, and their members.
pub const GROUPS: &[(&str, &str)] = &[
    ("analysts", "emea-analysts apac-analysts amer-analysts"),
    ("engineering", "data-platform data-engineers data-scientists"),
    ("finance", "accounting financial-planning treasury"),
    ("marketing", "growth-marketing brand-marketing"),
    ("supply-chain", "supply-planning warehouse-ops"),
    ("hr", "people-ops payroll-team"),
    ("report-readers", "finance marketing leadership bi-dashboards"),
    ("pii_readers", "privacy-office lucja.wojcik"),
    ("pipelines", "etl-prod ml-training"),
    ("on-call", "lukasz.kowalczyk haruto.sato mateo.alvarez"),
    ("summer-interns", ""),
    ("admins", "priya.raman lukasz.kowalczyk"),
];

/// Each one's name and application id.
pub const SERVICE_PRINCIPALS: &[(&str, &str)] = &[
    ("etl-prod", "3f2a9c1e-7b54-4d08-9e61-0c5d8a7f2b13"),
    ("ml-training", "8c41d7e2-1a96-4f3b-b570-6e2f9d0c4a85"),
    ("bi-dashboards", "b7e05a39-c482-4e1d-8f27-d93a1c6b5e40"),
    ("crm-sync", "52d8f6b0-9e3c-47a1-a4d5-71b0e8c2f396"),
];

/// The people whom grants and groups mention: handle, name, team.
const CAST: &[(&str, &str, &str)] = &[
    ("ana", "Ana Silva", "emea-analysts"),
    ("zofia.zielinska", "Zofia Zielińska", "emea-analysts"),
    ("yui.tanaka", "田中 結衣", "apac-analysts"),
    ("ren.takahashi", "高橋 蓮", "apac-analysts"),
    ("priya.raman", "Priya Raman", "data-platform"),
    ("lukasz.kowalczyk", "Łukasz Kowalczyk", "data-platform"),
    ("haruto.sato", "佐藤 陽翔", "data-engineers"),
    ("mateo.alvarez", "Mateo Álvarez", "data-engineers"),
    ("tom.becker", "Tom Becker", "data-engineers"),
    ("noor.haddad", "Noor Haddad", "data-scientists"),
    ("grace.okafor", "Grace Okafor", "financial-planning"),
    ("lena.fischer", "Lena Fischer", "accounting"),
    ("malgorzata.dabrowska", "Małgorzata Dąbrowska", "payroll-team"),
    ("sakura.ito", "伊藤 さくら", "growth-marketing"),
    ("owen.hughes", "Owen Hughes", "growth-marketing"),
    ("lucja.wojcik", "Łucja Wójcik", "customer-support"),
    ("blazej.krol", "Błażej Król", "warehouse-ops"),
    ("ingrid.larsen", "Ingrid Larsen", "internal-audit"),
    ("victor.moreau", "Victor Moreau", "contractors"),
];

// The two counts share no factor, so no pair comes up twice.
const GIVEN_NAMES: &str = "Aisha Marek Chloe Daniel Emi Farid Hannah Igor Julia Kenji Leila Marco Nadia Oscar Paula \
    Quentin Rosa Samuel Tara Umar Vera Wei Ximena Yusuf Zara Arjun Beatriz Callum Dorota Elias Fatima Gustavo Hana \
    Isaac Jin Kasia Liam Mei Nikolai Olivia Pedro";
const FAMILY_NAMES: &str = "Novak Suzuki Mensah Rossi Patel Lindgren Nowak Garcia Chen Murphy Yilmaz Dubois Kim \
    Mazur Santos Nakamura Weber Ahmed Johnson Kaplan Costa Nguyen Eriksen Pawlak Mori Adeyemi Brennan Iyer Vargas \
    Jansen Kobayashi Sikora Bianchi Farouk Walsh Zhang Petrov Duarte Lehmann Osei Reyes Horvat Campbell";

pub struct Person {
    pub handle: String,
    pub name: String,
    pub team: &'static str,
}

pub fn everyone() -> Vec<Person> {
    let mut extras = GIVEN_NAMES.split(' ').cycle().zip(FAMILY_NAMES.split(' ').cycle());
    let mut people = Vec::new();
    for &(team, size) in TEAMS {
        let cast = CAST.iter().filter(|person| person.2 == team).map(|person| (person.0.into(), person.1.into()));
        let others = extras.by_ref().map(|(a, b)| (format!("{a}.{b}").to_lowercase(), format!("{a} {b}")));
        people.extend(cast.chain(others).take(size).map(|(handle, name)| Person { handle, name, team }));
    }
    people
}

/// The name by which grants know a person, service principal or group.
pub fn login(short_name: &str) -> String {
    match SERVICE_PRINCIPALS.iter().find(|(name, _)| *name == short_name) {
        Some(&(_, application)) => application.to_owned(),
        None if short_name.contains('.') || CAST.iter().any(|person| person.0 == short_name) => {
            format!("{short_name}@example.com")
        }
        None => short_name.to_owned(),
    }
}
