//! The overlapping squares that a branch's result is made from, in reading order.

use super::lookups::BranchLookups;
use super::nodes::{Id, Nodes, Quad, branch_key};

/// The children of the nine squares of half the size.
#[inline(always)]
pub(super) fn nine_squares(nodes: Nodes, id: Id) -> [Quad; 9] {
    let [nw, ne, sw, se] = nodes.children(id);
    let [nw, ne, sw, se] = [nodes.children(nw), nodes.children(ne), nodes.children(sw), nodes.children(se)];
    let north = [nw[1], ne[0], nw[3], ne[2]];
    let west = [nw[2], nw[3], sw[0], sw[1]];
    let centre = [nw[3], ne[2], sw[1], se[0]];
    let east = [ne[2], ne[3], se[0], se[1]];
    let south = [sw[1], se[0], sw[3], se[2]];
    [nw, north, ne, west, centre, east, sw, south, se]
}

/// Puts the corner squares of each branch in `nines`, since they are nodes already, and asks for the other five.
#[inline(never)]
pub(super) fn ask_for_nines(lookups: &mut BranchLookups, nodes: Nodes, branches: &[Id], nines: &mut [Id]) {
    for (index, (&id, nine)) in branches.iter().zip(nines.as_chunks_mut::<9>().0).enumerate() {
        [nine[0], nine[2], nine[6], nine[8]] = nodes.children(id);
        let [_, north, _, west, centre, east, _, south, _] = nine_squares(nodes, id);
        lookups.push(9 * index + 1, branch_key(north));
        lookups.push(9 * index + 3, branch_key(west));
        lookups.push(9 * index + 4, branch_key(centre));
        lookups.push(9 * index + 5, branch_key(east));
        lookups.push(9 * index + 7, branch_key(south));
    }
}

/// Asks for the four squares that each nine results make.
#[inline(never)]
pub(super) fn ask_for_fours(lookups: &mut BranchLookups, nines: &[Id]) {
    for (index, &[nw, n, ne, w, c, e, sw, s, se]) in nines.as_chunks().0.iter().enumerate() {
        lookups.push(4 * index, branch_key([nw, n, w, c]));
        lookups.push(4 * index + 1, branch_key([n, ne, c, e]));
        lookups.push(4 * index + 2, branch_key([w, c, sw, s]));
        lookups.push(4 * index + 3, branch_key([c, e, s, se]));
    }
}
