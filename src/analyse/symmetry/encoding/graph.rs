//! Turns the circuit and the conflicts into vertices and edges.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::circuit::{Gate, Kind};
use super::conflicts::Conflicts;
use super::{Encoded, Encoder, Reach};
use crate::analyse::symmetry::Unsettled;
use crate::analyse::symmetry::automorphism::ColouredGraph;
use crate::analyse::symmetry::literals::Literals;
use crate::model::Var;

/// Cliques are drawn pair by pair, so that it does not matter how the rules grouped them, unless
/// that takes more edges than this.
const MOST_PAIRS: usize = 1 << 20;

/// Only vertices of one colour can change places.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Colour {
    /// Whether it is an answer's, whether it is forbidden, and how many twins it stands for.
    Literal(bool, bool, usize),
    /// A twin that another stands for, or a last value that nothing reads. It never moves.
    Idle(Gate),
    /// A gate is deeper than its inputs, so the depths tell which way its edges go. The flags say
    /// whether it must be false, and true.
    Gate(Kind, u32, [bool; 2]),
    /// Of the literals beside it a solution has exactly one; at most one; or the value of a variable.
    ExactlyOne,
    Clique,
    Variable,
}

#[derive(Default)]
struct Drawing {
    colours: Vec<Colour>,
    edges: Vec<(u32, u32)>,
}

impl Drawing {
    fn vertex(&mut self, colour: Colour, beside: impl IntoIterator<Item = u32>) -> u32 {
        let vertex = self.colours.len() as u32;
        self.colours.push(colour);
        self.edges.extend(beside.into_iter().map(|other| (vertex, other)));
        vertex
    }

    fn variables(&mut self, literals: &Literals) {
        for own in literals.vars().map(|var| literals.of(var)).filter(|own| own.len() > 1) {
            self.vertex(Colour::Variable, own);
        }
    }

    /// The neighbours of each of the answers' literals, in increasing order.
    fn neighbours(&self, literals: &Literals) -> Vec<Vec<u32>> {
        let mut around = vec![Vec::new(); literals.answers];
        for (from, to) in self.edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            around.get_mut(from as usize).into_iter().for_each(|around| around.push(to));
        }
        around.iter_mut().for_each(|around| around.sort_unstable());
        around
    }

    /// Lets the first of each set of twins stand for the rest, and notes the sets.
    ///
    /// Literals of different variables may be alike too, as in `a == b`. Exchanging just those
    /// changes no solution, so the variables are then drawn, which keeps each whole.
    fn merge_twins(&mut self, literals: &mut Literals) {
        let around = self.neighbours(literals);
        let mut owners: IndexMap<&[u32], Var, FxBuildHasher> = IndexMap::default();
        let (mut sets, mut are_entangled) = (Vec::<Vec<Gate>>::new(), false);
        for var in literals.answer_vars() {
            let mut alike: IndexMap<_, Vec<Gate>, FxBuildHasher> = IndexMap::default();
            let own = literals.of(var);
            for literal in own.clone() {
                let around = &around[literal as usize];
                if around.is_empty() && own.len() == 1 {
                    self.colours[literal as usize] = Colour::Idle(literal);
                    continue;
                }
                are_entangled |= own.len() > 1 && *owners.entry(around).or_insert(var) != var;
                let outside: Vec<u32> =
                    around.iter().copied().filter(|it| !own.contains(it)).collect();
                alike.entry((self.colours[literal as usize], outside)).or_default().push(literal);
            }
            sets.extend(alike.into_values().filter(|twins| twins.len() > 1));
        }
        if are_entangled {
            self.variables(literals);
        }
        for twins in &sets {
            if let Colour::Literal(.., count) = &mut self.colours[twins[0] as usize] {
                *count = twins.len();
            }
            twins[1..].iter().for_each(|&twin| self.colours[twin as usize] = Colour::Idle(twin));
        }
        let is_kept = |vertex: u32| !matches!(self.colours[vertex as usize], Colour::Idle(_));
        self.edges.retain(|&(a, b)| is_kept(a) && is_kept(b));
        literals.twins = sets.into_iter().collect();
    }
}

impl Encoder<'_> {
    pub(super) fn into_graph(mut self, reach: Reach) -> Result<Encoded, Unsettled> {
        let mut drawing = Drawing::default();
        for literal in 0..self.literals.len() {
            let is_forbidden = self.circuit.asked[0].contains(&(literal as Gate));
            drawing.vertex(Colour::Literal(literal < self.literals.answers, is_forbidden, 1), []);
        }
        self.known.absorb(&self.conflicts);
        match reach {
            Reach::All(_) => self.draw_conflicts(&mut drawing)?,
            Reach::Variables(_) => {
                drawing.variables(&self.literals);
                for clique in &self.known.cliques {
                    drawing.vertex(Colour::Clique, clique.iter().copied());
                }
                drawing.edges.extend(&self.known.pairs);
            }
        }
        self.draw_gates(&mut drawing);
        drawing.merge_twins(&mut self.literals);
        // The number of symmetries has the factorial of each set's size as a factor.
        let shuffles = self.literals.twin_sets().map(|twins| twins.len() as u64).sum::<u64>();
        self.spend(shuffles * shuffles / 16).map_err(|_| self.work.excuse())?;
        let mut palette: IndexSet<Colour, FxBuildHasher> = IndexSet::default();
        let colours = drawing.colours.iter().map(|&it| palette.insert_full(it).0 as u32).collect();
        let graph = ColouredGraph::new(colours, self.literals.answers, &drawing.edges);
        Ok(Encoded { literals: self.literals, graph, unsupported: self.unsupported })
    }

    /// Draws the gates that something is asked of, and all that they read.
    fn draw_gates(&self, drawing: &mut Drawing) {
        let (circuit, literals) = (&self.circuit, self.literals.len());
        let mut is_needed = vec![false; circuit.len()];
        circuit.asked.iter().flatten().for_each(|&gate| is_needed[gate as usize] = true);
        for gate in (literals..circuit.len()).rev() {
            if is_needed[gate] {
                circuit.parts(gate as Gate).1.iter().for_each(|&it| is_needed[it as usize] = true);
            }
        }
        // The vertex and the depth of each.
        let mut drawn: Vec<(u32, u32)> = (0..circuit.len() as u32).map(|gate| (gate, 0)).collect();
        for gate in (literals as Gate..circuit.len() as Gate).filter(|&it| is_needed[it as usize]) {
            let (Some(kind), inputs) = circuit.parts(gate) else { continue };
            let inputs = || inputs.iter().map(|&input| drawn[input as usize]);
            let depth = inputs().map(|(_, depth)| depth + 1).max().unwrap_or(0);
            let asked = circuit.asked.each_ref().map(|asked| asked.contains(&gate));
            let vertex = drawing.vertex(Colour::Gate(kind, depth, asked), inputs().map(|it| it.0));
            drawn[gate as usize] = (vertex, depth);
        }
    }

    /// A clause whose literals all conflict is one vertex, which stands for those conflicts too.
    ///
    /// The invariant needs no clause for a variable's values. They are drawn only beside other such
    /// clauses, which they may change places with.
    fn draw_conflicts(&mut self, drawing: &mut Drawing) -> Result<(), Unsettled> {
        let domains: Vec<Vec<Gate>> =
            self.literals.vars().map(|it| self.literals.of(it).collect()).collect();
        domains.iter().for_each(|domain| self.known.add(domain));
        let mut exact: IndexSet<Vec<Gate>, FxBuildHasher> = IndexSet::default();
        for gate in std::mem::take(&mut self.circuit.asked[1]) {
            let (kind, inputs) = self.circuit.parts(gate);
            let inputs = inputs.to_vec();
            let is_clause =
                kind == Some(Kind::Or) && inputs.iter().all(|&it| self.circuit.is_literal(it));
            if is_clause && (self.known.cliques.contains(&inputs) || self.are_exclusive(&inputs)?) {
                exact.insert(inputs);
            } else {
                self.circuit.asked[1].insert(gate);
            }
        }
        if !exact.is_empty() {
            let implied = domains.into_iter().chain(std::mem::take(&mut self.implied_clauses));
            exact.extend(implied.filter(|clause| clause.len() > 1));
        }
        let mut covered = Conflicts::new(self.literals.len());
        for clause in &exact {
            drawing.vertex(Colour::ExactlyOne, clause.iter().copied());
            covered.add(clause);
        }
        let mut pairs = std::mem::take(&mut self.known.pairs);
        let cliques = || self.known.cliques.iter().filter(|&clique| !exact.contains(clique));
        let size = cliques()
            .map(|it| it.len().saturating_mul(it.len()) / 2)
            .fold(0, usize::saturating_add);
        for clique in cliques() {
            if size > MOST_PAIRS {
                drawing.vertex(Colour::Clique, clique.iter().copied());
                covered.add(clique);
            } else {
                for (at, &b) in clique.iter().enumerate() {
                    pairs.extend(clique[..at].iter().map(|&a| (a, b)));
                }
            }
        }
        drawing.edges.extend(pairs.into_iter().filter(|&(a, b)| !covered.contains(a, b)));
        Ok(())
    }
}
