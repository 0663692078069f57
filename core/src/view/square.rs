//! What a client holds of one cell.

use super::viewpoint::Occupant;
use crate::game::Letter;
use crate::map::Tile;

/// In the one-byte form, codes from this one up have an occupant.
const OCCUPIED: u8 = 80;
/// The occupants that one byte can tell apart.
const OCCUPANTS: &[u8; 29] = b"?*@ABCDEFGHIJKLMNOPQRSTUVWXYZ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Square {
    pub(crate) tile: Tile,
    /// False for a blank that may hide anything, and for a guess at what a player stands on.
    pub(crate) is_certain: bool,
    pub(crate) occupant: Option<Occupant>,
    pub(crate) sight: Visibility,
}

impl Square {
    pub(crate) const UNSEEN: Self =
        Self { tile: Tile::Rock, is_certain: false, occupant: None, sight: Visibility::Out };

    /// The two-byte form has the occupant's symbol in its second byte. The one-byte form can hold
    /// an occupant only on rock or a spot, and then doesn't store `sight`.
    pub(crate) fn pack<T: Default + TryFrom<u16>>(self) -> T {
        let bare = self.tile as u8 | u8::from(self.is_certain) << 3 | (self.sight as u8) << 4;
        let symbol = self.occupant.map_or(0, |occupant| occupant.symbol() as u8);
        let code = if size_of::<T>() > 1 || symbol == 0 {
            u16::from_le_bytes([bare, symbol])
        } else {
            let who = OCCUPANTS.iter().position(|known| *known == symbol).unwrap_or(0) as u8;
            let floor = if self.tile.is_spot() { self.tile } else { Tile::Rock };
            (OCCUPIED + 6 * who + 2 * floor as u8 + u8::from(self.is_certain)).into()
        };
        code.try_into().unwrap_or_default()
    }

    pub(crate) fn unpack(code: impl Into<u16>) -> Self {
        let [bare, symbol] = code.into().to_le_bytes();
        let (tile, is_certain, sight, symbol) = match bare.checked_sub(OCCUPIED) {
            None => (bare & 7, bare & 8 != 0, bare >> 4, symbol),
            Some(rest) => {
                let symbol = OCCUPANTS.get(usize::from(rest / 6)).copied().unwrap_or(0);
                (rest % 6 / 2, rest % 2 != 0, Visibility::In as u8, symbol)
            }
        };
        let occupant = match symbol {
            0 => None,
            b'*' => Some(Occupant::Gold),
            b'@' => Some(Occupant::Me),
            _ => Some(
                Letter::from_char(symbol.into()).map_or(Occupant::Other(symbol), Occupant::Player),
            ),
        };
        let tile = Tile::ALL.get(usize::from(tile)).copied().unwrap_or(Tile::Rock);
        let sight = Visibility::ALL.get(usize::from(sight)).copied().unwrap_or(Visibility::Out);
        Self { tile, is_certain, occupant, sight }
    }

    /// Changes a packed square.
    pub(crate) fn edit<T: Copy + Default + Into<u16> + TryFrom<u16>>(
        code: &mut T,
        change: impl FnOnce(&mut Self),
    ) {
        let mut square = Self::unpack(*code);
        change(&mut square);
        *code = square.pack();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visibility {
    Out,
    In,
    /// Whether it is in sight depends on a never-seen tile beside the line to it.
    Doubtful,
    /// It was doubtful, and the server has said that it is out of sight.
    ToldOut,
    ToldIn,
}

impl Visibility {
    const ALL: [Self; 5] = [Self::Out, Self::In, Self::Doubtful, Self::ToldOut, Self::ToldIn];

    pub(crate) fn is_surely_in(self) -> bool {
        matches!(self, Self::In | Self::ToldIn)
    }

    pub(crate) fn is_told(self) -> bool {
        matches!(self, Self::ToldIn | Self::ToldOut)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_bytes_keep_everything_and_one_all_but_an_occupant_s_sight() {
        let players = (0..).map_while(Letter::from_index).map(Occupant::Player);
        let others = [Occupant::Gold, Occupant::Me, Occupant::Other(b'?'), Occupant::Other(b'~')];
        for occupant in players.chain(others).map(Some).chain([None]) {
            for (tile, sight) in Tile::ALL.into_iter().flat_map(|t| Visibility::ALL.map(|s| (t, s)))
            {
                for is_certain in [false, true] {
                    let mut square = Square { tile, is_certain, occupant, sight };
                    assert_eq!(Square::unpack(square.pack::<u16>()), square);
                    let small = Square::unpack(square.pack::<u8>());
                    if let Some(occupant) = &mut square.occupant {
                        if let Occupant::Other(symbol) = occupant {
                            *symbol = b'?';
                        }
                        square.sight = Visibility::In;
                        square.tile = if tile.is_spot() { tile } else { Tile::Rock };
                    }
                    assert_eq!(small, square);
                }
            }
        }
        assert_eq!(Square::UNSEEN.pack::<u16>(), 0, "a new square is the default code");
    }
}
