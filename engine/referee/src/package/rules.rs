//! A package as a [`Description`]: its settings, who sits where, and the start of a game.

use std::sync::{Arc, OnceLock};

use serde_json::{Map, json};
use stallmanite_cause::cause;

use super::instance::Start;
use super::manifest::{self, colours_for};
use super::run::Run;
use super::state::PackageState;
use super::{BOT_ABI, Manifest, Package, RULES_ABI};
use crate::budget::Budget;
use crate::game::{Facts, Opening, Rules, Running, SettingsReader};
use crate::metering::Metering;
use crate::module::loader::Loader;
use crate::sandbox::{Library, Setup};
use crate::{
    Bot, BotResult, CheckError, Description, Diagnostic, Digest, GameFault, HostFault, Limits,
    Lineup, PlayError, Referee, Registry, RuleSettings, SeatOutcome, SettingError, Versions,
};

/// How many bots can play a game for one at the same table, each by itself.
const SIDE_BY_SIDE: usize = 4;

#[derive(Clone)]
pub struct PackageRules {
    manifest: Arc<Manifest>,
    code: Option<Arc<Code>>,
    /// Of [`Versions::OF_PACKAGES`].
    version: u32,
}

/// The rules' module, which is compiled when a game first needs it.
struct Code {
    package: Package,
    loader: Loader,
    setup: Setup,
    /// By version of the packages' rules, then of the metering.
    compiled: [[OnceLock<Bot>; Metering::CURRENT.version as usize + 1];
        Versions::OF_PACKAGES.rules as usize + 1],
}

impl Referee {
    /// The game in a package. Nothing is compiled or run yet: [`Referee::check_game`] does that.
    pub fn describe(&self, package: &Package) -> Result<Description, PlayError> {
        let name = &package.manifest().name;
        if Registry::built_in().named(name).is_ok() {
            let problem = cause!(
                "game-built-in",
                "{name} is the name of a built-in game: choose another",
                name = name.as_str()
            );
            return Err(GameFault::from(package.manifest().fault_at("name", problem)).into());
        }
        Ok(PackageRules::new(self, package)?.describe(package.sha256()))
    }
}

impl Description {
    /// A package's seats, settings and lineups, for those who have no need of its files. Its games
    /// cannot be played.
    pub fn of_manifest(manifest: Manifest, sha256: Digest) -> Description {
        let version = Versions::OF_PACKAGES.rules;
        PackageRules { manifest: Arc::new(manifest), code: None, version }.describe(sha256)
    }
}

impl PackageRules {
    pub fn new(referee: &Referee, package: &Package) -> Result<PackageRules, HostFault> {
        let manifest = package.shared_manifest();
        let own =
            json!({"memory_mib": 128, "module_kib": 8192, "data_mib": Package::MAX_BYTES >> 20});
        let mut reader = SettingsReader::new(own.as_object().expect("it is an object"));
        let limits = Limits::read(&mut reader, Budget::of_fuel(manifest.rules_fuel))
            .expect("they are in range");
        let version = Versions::OF_PACKAGES.rules;
        let code = Code {
            package: package.clone(),
            loader: referee.loader.under(Metering::CURRENT)?,
            setup: Setup {
                game: manifest.name.clone(),
                abi: &RULES_ABI,
                rules_version: version,
                limits,
                opening_view: Vec::new(),
                library: Library::default(),
            },
            compiled: Default::default(),
        };
        Ok(PackageRules { manifest, code: Some(Arc::new(code)), version })
    }

    fn describe(self, sha256: Digest) -> Description {
        let manifest = self.manifest.clone();
        let (mut seats, mut colours) = (manifest.seats.clone(), manifest.colours.clone());
        if let [only] = &manifest.seats[..] {
            seats.extend((2..=SIDE_BY_SIDE).map(|number| format!("{only}-{number}")));
            let others = colours_for(&[&seats[..], &["".into()]].concat());
            colours.extend(others.into_iter().filter(|colour| *colour != manifest.colours[0]));
            colours.truncate(SIDE_BY_SIDE);
        }
        Description::from(Facts {
            name: manifest.name.clone(),
            seats,
            colours,
            drawing: "shapes",
            abi: &BOT_ABI,
            budget: manifest.budget,
            first_opponent: manifest::FIRST_OPPONENT,
            rules_version: self.version,
            earlier: (self.version > 1).then(|| {
                PackageRules { version: self.version - 1, ..self.clone() }.describe(sha256)
            }),
            package: self.code.as_ref().map(|code| code.package.clone()),
            rules: Box::new(self),
            manifest: Some((manifest, sha256)),
        })
    }

    fn is_for_one(&self) -> bool {
        self.manifest.seats.len() == 1
    }

    fn seats(&self) -> usize {
        if self.is_for_one() { SIDE_BY_SIDE } else { self.manifest.seats.len() }
    }

    /// Bots that are too few take the seats in turn, from the one numbered `first`.
    fn rotation(&self, bots: usize, first: usize) -> Lineup {
        let taken = bots.max(self.manifest.fewest_seats);
        (0..self.seats())
            .map(|seat| (seat + first).checked_rem(bots).filter(|_| seat < taken))
            .collect()
    }

    /// The rules with [what probes their forward model](super::model::module).
    pub fn probed(&self) -> Result<(Bot, &Setup), PlayError> {
        self.beside_rules(&super::model::module(&self.code()?.package))
    }

    /// Compiles a module that runs on the same terms as the rules.
    pub fn beside_rules(&self, module: &[u8]) -> Result<(Bot, &Setup), PlayError> {
        let code = self.code()?;
        Ok((code.admit(module, Metering::CURRENT.version)?, &code.setup))
    }

    fn code(&self) -> Result<&Code, HostFault> {
        let name = &self.manifest.name;
        self.code.as_deref().ok_or_else(|| HostFault(format!("the package {name} is not loaded")))
    }

    /// The start of a game, as it is played.
    pub fn state(&self, opening: &Opening) -> Result<PackageState<'_>, PlayError> {
        self.start_state(opening, self.version > 1)
    }

    /// The same, but any fault of the rules fails the game.
    pub fn fragile_state(&self, opening: &Opening) -> Result<PackageState<'_>, PlayError> {
        self.start_state(opening, false)
    }

    fn start_state(
        &self,
        opening: &Opening,
        recovers: bool,
    ) -> Result<PackageState<'_>, PlayError> {
        let &Opening { settings, seed, occupied, metering } = opening;
        let RuleSettings::Package(settings) = settings else { unreachable!("it read them itself") };
        let Manifest { name, fewest_seats, .. } = &*self.manifest;
        let code = self.code()?;
        let taken = occupied.iter().count();
        if taken < *fewest_seats || occupied.iter().any(|seat| seat >= taken) {
            let wanted = format!("at least {fewest_seats} bots, with no empty seat between them");
            return Err(HostFault(format!("a game of {name} takes {wanted}")).into());
        }
        let (count, seats) = if self.is_for_one() { (taken, 1) } else { (1, taken) };
        let (package, rules, setup) =
            (&code.package, code.compiled(self.version, metering)?, &code.setup);
        let (settings, strict) = (settings.clone(), self.version > 1);
        let start = Start { package, rules, setup, seed, seats, settings, strict };
        let runs = (0..count).map(|_| Run::start(start.clone(), recovers));
        Ok(PackageState::new(package, runs.collect::<Result<_, _>>()?, seats, self.seats()))
    }
}

impl Code {
    fn compiled(&self, version: u32, metering: u32) -> Result<&Bot, PlayError> {
        let metering = Metering::of(metering).unwrap_or(Metering::CURRENT).version;
        let slot = &self.compiled[version as usize][metering as usize];
        if let Some(rules) = slot.get() {
            return Ok(rules);
        }
        let rules = self.admit(&self.package.rules_module_under(version), metering)?;
        Ok(slot.get_or_init(|| rules))
    }

    fn admit(&self, module: &[u8], metering: u32) -> Result<Bot, PlayError> {
        match self.loader.admit(module, &self.setup, &self.setup.limits, metering) {
            Ok(rules) => Ok(rules),
            Err(CheckError::Host(fault)) => Err(fault.into()),
            Err(CheckError::Refused(refusal)) => {
                Err(GameFault::from(Diagnostic::new(self.package.rules_file(), 0, refusal.0))
                    .into())
            }
        }
    }
}

impl Rules for PackageRules {
    fn read_settings(&self, reader: &mut SettingsReader) -> Result<RuleSettings, SettingError> {
        let mut values = Map::new();
        for setting in &self.manifest.settings {
            let value =
                reader.value(&setting.name, &setting.default, |it| setting.kind.check(it))?;
            values.insert(setting.name.clone(), value);
        }
        Ok(RuleSettings::Package(values))
    }

    fn opening_view(&self, _: &RuleSettings) -> Vec<u8> {
        b"null".into()
    }

    fn most_turns(&self, _: &RuleSettings) -> u32 {
        self.manifest.most_turns
    }

    fn start(&self, opening: &Opening) -> Result<Box<dyn Running + '_>, PlayError> {
        Ok(Box::new(self.state(opening)?))
    }

    fn as_package(&self) -> Option<&PackageRules> {
        Some(self)
    }

    fn deal(&self, bots: usize) -> Lineup {
        self.rotation(bots, 0)
    }

    fn lineups(&self, bots: usize) -> Vec<Lineup> {
        let games = if self.is_for_one() { 1 } else { bots };
        (0..games).map(|first| self.rotation(bots, first)).collect()
    }

    /// A bot gets the mean of its seats.
    fn rank(&self, bots: &[Vec<&SeatOutcome>]) -> Vec<BotResult> {
        let mean = |seats: &Vec<&SeatOutcome>| {
            seats.iter().map(|seat| seat.score as f64).sum::<f64>() / seats.len() as f64
        };
        let means: Vec<_> = bots.iter().map(mean).collect();
        let result = |&score: &f64| BotResult {
            rank: 1 + means.iter().filter(|&&other| other > score).count() as u32,
            score,
        };
        means.iter().map(result).collect()
    }
}
