//! The most that a player could ever do in a game.

use nuggets_core::Rules;
use nuggets_core::map::{Direction, Map, Pos, Tile};
use nuggets_core::quest::Mission;
use pathfinding::prelude::bfs_reach;
use std::collections::HashSet;

pub(super) struct Bounds {
    pub(super) gold: u16,
    pub(super) piles: u16,
    pub(super) is_heist: bool,
    has_robbery: bool,
    terrain: Option<Terrain>,
}

struct Terrain {
    rooms: u16,
    has_passage: bool,
    longest_sprint: usize,
    percent_in_sight: usize,
}

impl Bounds {
    pub(super) fn new(map: Option<&Map>, rules: &Rules) -> Self {
        let dealt = rules.piles(map.map_or(u16::MAX, Map::room_spots));
        let (vein_piles, vein_gold) = rules.most_from_veins();
        let dropped = if rules.drop_on_quit || rules.heist {
            nuggets_core::MAX_PLAYERS as u16 - 1
        } else {
            0
        };
        let piles = dealt.map_or(u16::MAX, |piles| piles.end() + dropped + vein_piles);
        Self {
            gold: rules.gold.saturating_add(vein_gold),
            piles,
            is_heist: rules.heist,
            has_robbery: rules.heist || rules.steal,
            terrain: map.map(Terrain::survey),
        }
    }

    /// Why a mission is out of reach, if it is.
    pub(super) fn obstacle(&self, mission: Mission) -> Option<String> {
        let (goal, gold) = (mission.goal(), self.gold);
        match (mission, &self.terrain) {
            (Mission::Bank(_) | Mission::Carry(_), _) if !self.is_heist => {
                Some("it takes a heist; write mode = \"heist\" under its [[quest]]".into())
            }
            (Mission::Rob(_), _) if !self.has_robbery => Some(
                "it takes a heist, or --steal; write mode = \"heist\" under its [[quest]]".into(),
            ),
            (Mission::Hold(_) | Mission::Bank(_) | Mission::Carry(_), _) if goal > gold => {
                Some(format!("it takes {goal} nuggets, and the game has {gold} (see --gold)"))
            }
            (Mission::VisitRooms(_), Some(map)) if goal > map.rooms => {
                Some(format!("it takes {goal} rooms, and this map has {}", map.rooms))
            }
            (Mission::WalkPassages(_), Some(map)) if !map.has_passage => {
                Some("this map has no passage to walk".into())
            }
            (Mission::Sprint(_), Some(map)) if usize::from(goal) > map.longest_sprint => {
                Some(format!(
                    "it takes a sprint of {goal} spots, and the longest on this map is {}",
                    map.longest_sprint
                ))
            }
            (Mission::Uncover(_), Some(map)) if usize::from(goal) > map.percent_in_sight => {
                Some(format!(
                    "it takes {goal}% of the map, and only {}% of this one can be seen",
                    map.percent_in_sight
                ))
            }
            _ => None,
        }
    }
}

impl Terrain {
    fn survey(map: &Map) -> Self {
        let around = |pos: Pos| Direction::ALL.map(|way| pos.step(way));
        let start = map
            .size()
            .positions()
            .find(|pos| map.tile(*pos) == Tile::Room && !map.is_cut_off(*pos));
        let onward = |pos: &Pos| around(*pos).into_iter().filter(|next| map.tile(*next).is_spot());
        let spots: HashSet<Pos> =
            start.into_iter().flat_map(|start| bfs_reach(start, onward)).collect();

        // Sight passes only through room spots, so whatever can be seen lies beside some spot.
        let tiles = map.size().positions().filter(|pos| map.tile(*pos) != Tile::Rock);
        let in_sight =
            tiles.clone().filter(|pos| around(*pos).iter().any(|near| spots.contains(near)));

        let mut longest_sprint = 0;
        for way in Direction::ALL {
            let entered: HashSet<Pos> = spots.iter().map(|pos| pos.step(way)).collect();
            for start in spots.difference(&entered) {
                let path = std::iter::successors(Some(start.step(way)), |pos| Some(pos.step(way)));
                longest_sprint =
                    path.take_while(|pos| spots.contains(pos)).count().max(longest_sprint);
            }
        }
        Self {
            rooms: map.rooms(),
            has_passage: spots.iter().any(|pos| map.tile(*pos) == Tile::Passage),
            longest_sprint,
            percent_in_sight: (in_sight.count() * 100).checked_div(tiles.count()).unwrap_or(0),
        }
    }
}
