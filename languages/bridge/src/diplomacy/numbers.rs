//! What the training environments show and take, for a bot that was trained in them.

use stallmanite_rules::diplomacy::encoding;
use stallmanite_sdk::diplomacy::{self as sdk, Province};

use crate::value::Error;

pub fn observation() -> Vec<f32> {
    let mut numbers = vec![0.; encoding::SIZE];
    encoding::observe(&sdk::position(), sdk::power(), sdk::last_year(), &mut numbers);
    numbers
}

pub fn legal_actions() -> Vec<Vec<usize>> {
    let (position, mut numbers) = (sdk::position(), vec![vec![0]; Province::COUNT]);
    for (province, number, _) in encoding::legal(&position, sdk::power()).filter(|it| it.1 != 0) {
        numbers[province as usize].push(number);
    }
    numbers
}

pub fn act(action: &[i32]) -> Result<(), Error> {
    let action: [i32; Province::COUNT] = action
        .try_into()
        .map_err(|_| Error::value("an action has one number for each province"))?;
    let orders = encoding::orders(&sdk::position(), sdk::power(), &action.map(|it| it as usize));
    let illegal =
        |at: Province| Error::Value(format!("the number for {} is not legal now", at.code()));
    orders.map_err(illegal)?.into_iter().for_each(sdk::order);
    Ok(())
}
