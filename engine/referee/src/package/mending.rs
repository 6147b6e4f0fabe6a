//! Whether a game is the same under another version of its package.

use super::state::PackageState;
use crate::game::{Cursor, Opening, PlaybackError, State};
use crate::{Description, HostFault, PlayError, Replay, Settings};

impl Replay {
    /// Whether its actions play the same game under another version of its package: the same seats
    /// are shown the same views, lose the same turns and end on the same scores. Its bots would
    /// then have played just as they did, so its result still holds.
    ///
    /// Why a turn was lost does not matter, since mended rules refuse what once crashed them. A
    /// setting that `mended` has added takes its default. Both games must have their files.
    pub fn is_unchanged_under(&self, mended: &Description) -> Result<bool, HostFault> {
        match self.compare_under(mended) {
            Ok(is_same) => Ok(is_same),
            Err(PlaybackError::Play(PlayError::Host(fault))) => Err(fault),
            Err(_) => Ok(false),
        }
    }

    fn compare_under(&self, mended: &Description) -> Result<bool, PlaybackError> {
        let game = self.description();
        let (Some(old), Some(new), Some(manifest)) =
            (game.rules().as_package(), mended.rules().as_package(), mended.manifest())
        else {
            return Ok(game == mended);
        };
        let (mut given, known) = (self.settings.to_json(), Settings::defaults(mended).to_json());
        given.retain(|key, _| known.contains_key(key));
        let has_the_seats = (game.name(), game.seats()) == (mended.name(), mended.seats())
            && self.result.seats.len() >= manifest.fewest_seats;
        let (Ok(settings), true) = (Settings::new(mended, &given), has_the_seats) else {
            return Ok(false);
        };
        let mut before = old.state(&self.opening())?;
        let mut after = new.state(&Opening { settings: settings.rules(), ..self.opening() })?;
        let mut cursor = Cursor::new(game.seats(), &self.tracks);
        while (0..game.seats().len()).all(|seat| before.view(seat) == after.view(seat)) {
            let Some(plays) = cursor.next(&before)? else {
                return Ok(before.placings() == after.placings());
            };
            before.step(&plays)?;
            after.step(&plays)?;
            if overruled(&before) != overruled(&after) {
                break;
            }
        }
        Ok(false)
    }
}

fn overruled(state: &PackageState) -> std::collections::BTreeSet<(u32, usize)> {
    state.overruled().iter().map(|it| (it.turn, it.seat)).collect()
}
