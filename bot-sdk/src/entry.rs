//! The way from the referee's call to the bot's own code.

use std::cell::RefCell;

/// Exports a function or closure as the bot. The referee calls it once a turn.
///
/// ```
/// stallmanite_sdk::bot!(play);
///
/// fn play() {}
/// ```
///
/// The argument is evaluated before the first turn, so a closure can own what the bot remembers.
/// A lost turn wipes that memory and evaluates it again; [`save_int`](crate::save_int) and
/// [`save_tab`](crate::save_tab) keep what must survive.
///
/// ```
/// use stallmanite_sdk::conveyor::{self, Pos};
///
/// #[derive(Default)]
/// struct Walker {
///     visited: Vec<Pos>,
/// }
///
/// impl Walker {
///     fn play(&mut self) {
///         self.visited.push(conveyor::beam());
///     }
/// }
///
/// stallmanite_sdk::bot!({
///     let mut walker = Walker::default();
///     move || walker.play()
/// });
/// ```
#[doc(alias = "IaMain")]
#[macro_export]
macro_rules! bot {
    ($bot:expr $(,)?) => {
        const _: () = {
            #[cfg_attr(target_arch = "wasm32", unsafe(export_name = "IaMain"))]
            #[allow(dead_code)]
            extern "C" fn ia_main() {
                $crate::__private::play_turn(|| $bot);
            }
        };
    };
}

thread_local! {
    static BOT: RefCell<Option<Box<dyn FnMut()>>> = const { RefCell::new(None) };
}

/// Plays one turn, with the bot that `make` gave on this instance's first.
#[inline]
pub fn play_turn<B: FnMut() + 'static>(make: impl FnOnce() -> B) {
    BOT.with_borrow_mut(|bot| {
        bot.get_or_insert_with(|| {
            #[cfg(target_arch = "wasm32")]
            crate::host::report_panics();
            Box::new(make())
        })();
    });
}
