//! Diplomacy: seven powers give orders to their armies and fleets.
