"""The general solvers' models: models.py fzn-chuffed|fzn-gecode|cp-sat MODEL ARGUMENT...

For the first two it prints FlatZinc. `cp-sat` solves, prints the answer as a FlatZinc solver would,
and reports the CPU seconds of the search, which leaves out starting Python and building the model.
"""

import collections
import itertools
import json
import math
import os
import runpy
import sys
import time
from pathlib import Path

# Unknowns with these domains, which differ within each unit. Each of `costs` is an unknown, or a
# pair that stands for their distance, and the greatest cost is to be as small as it can.
Problem = collections.namedtuple("Problem", "domains units costs")


def latin(path, has_boxes=False):
    cells = json.loads(Path(path).read_text())
    n = math.isqrt(len(cells))
    b = math.isqrt(n)
    units = [[r * n + c for c in range(n)] for r in range(n)]
    units += [list(column) for column in zip(*units)]
    if has_boxes:
        units += [[(u // b * b + i // b) * n + u % b * b + i % b for i in range(n)] for u in range(n)]
    return Problem([(v or 1, v or n) for v in cells], units, [])


def edges_of(lines):
    pairs = {tuple(sorted(int(v) - 1 for v in line.split()[-2:])) for line in lines}
    edges = sorted(pair for pair in pairs if pair[0] != pair[1])
    return edges, 1 + max(b for _, b in edges)


def colouring(path):
    """The nodes of a greedy clique take the first colours."""
    edges, n = edges_of(line for line in Path(path).read_text().splitlines() if line[:1] == "e")
    around = [set() for _ in range(n)]
    for a, b in edges:
        around[a].add(b)
        around[b].add(a)

    def grow(node):
        clique, candidates = [node], around[node]
        while candidates:
            clique.append(max(sorted(candidates), key=lambda v: len(around[v] & candidates)))
            candidates = candidates & around[clique[-1]]
        return clique

    domains = [(1, 1 + max(map(len, around)))] * n
    for colour, node in enumerate(max(map(grow, range(n)), key=len), 1):
        domains[node] = (colour, colour)
    return Problem(domains, edges, [(node,) for node in range(n)])


def bandwidth(path):
    """Reversal is broken by holding one node in the first half."""
    edges, n = edges_of(line for line in Path(path).read_text().splitlines() if len(line.split()) == 2)
    return Problem([(1, (n + 1) // 2)] + [(1, n)] * (n - 1), [range(n)], edges)


def flatzinc(peer, domains, units, costs):
    top, unknowns = max(high for _, high in domains), range(len(domains))
    declared = [f"var {low}..{high}: x{i}" for i, (low, high) in enumerate(domains)]
    names = lambda unit, suffix="": ",".join(f"x{i}{suffix}" for i in unit)
    different = "all_different_int([{}]) :: domain" if peer == "fzn-gecode" else "fzn_all_different_int([{}])"
    rules = [("int_ne({})" if len(unit) == 2 else different).format(names(unit)) for unit in units]
    for cost in costs:
        if len(cost) == 1:
            rules.append(f"int_le({names(cost)},cost)")
        else:
            rules += [f"int_lin_le([1,-1,-1],[{names(ends)},cost],0)" for ends in (cost, cost[::-1])]
    if not costs and peer == "fzn-chuffed":
        # Saying that each value appears in each unit helps Chuffed a great deal.
        blanks = [i for i, (low, high) in enumerate(domains) if low < high]
        declared += [f"var bool: x{i}is{v}" for i in blanks for v in range(1, top + 1)]
        rules += [f"int_eq_reif(x{i},{v},x{i}is{v})" for i in blanks for v in range(1, top + 1)]
        for unit in units:
            missing = sorted(set(range(1, top + 1)) - {domains[i][0] for i in unit if domains[i][0] == domains[i][1]})
            rules += [f"bool_clause([{names(sorted(set(unit) & set(blanks)), f'is{v}')}],[])" for v in missing]
    span = f"1..{len(domains)}"
    cells = f"array [{span}] of var int: cells :: output_array([{span}]) = [{names(unknowns)}]"
    declared.append(f"var 1..{top}: cost :: output_var" if costs else cells)
    search = f"int_search([{names(unknowns)}],dom_w_deg,indomain_min,complete)"
    goal = f"solve :: {search} {'minimize cost' if costs else 'satisfy'}"
    print(*declared, *(f"constraint {rule}" for rule in rules), goal, sep=";\n", end=";\n")


def timed(work):
    before = time.process_time()
    return work(), time.process_time() - before


def search(model, workers=1, shown=(), **parameters):
    """The objective, or the values of `shown`, or a status; and the seconds that it took."""
    solver = cp_model.CpSolver()
    for name, value in {"num_workers": workers, "max_time_in_seconds": float(os.environ["TIME_LIMIT"]), **parameters}.items():
        setattr(solver.parameters, name, value)
    status, seconds = timed(lambda: solver.solve(model))
    if status != cp_model.OPTIMAL:
        return "none" if status == cp_model.INFEASIBLE else "stopped", seconds
    return round(solver.objective_value) if model.has_objective() else [solver.value(x) for x in shown] or "solved", seconds


def cp_sat(domains, units, costs):
    model = cp_model.CpModel()
    xs = [model.new_int_var(low, high, "") for low, high in domains]
    for unit in units:
        if len(unit) == 2:
            model.add(xs[unit[0]] != xs[unit[1]])
        else:
            model.add_all_different(xs[i] for i in unit)
    if costs:
        greatest = model.new_int_var(1, max(high for _, high in domains), "")
        for first, *second in itertools.chain.from_iterable(map(itertools.permutations, costs)):
            model.add(xs[first] - sum(xs[i] for i in second) <= greatest)
        model.minimize(greatest)
    return search(model, shown=xs)


def golomb(size):
    """The model of minizinc/golomb.mzn."""
    n, model = int(size), cp_model.CpModel()
    marks, distances = [0] + [model.new_int_var(0, n * n, "") for _ in range(n - 1)], []
    for i, j in itertools.combinations(range(n), 2):
        distances.append(model.new_int_var((j - i) * (j - i + 1) // 2, n * n, ""))
        model.add(distances[-1] == marks[j] - marks[i])
    model.add(distances[0] < distances[-1])
    model.add_all_different(distances)
    model.minimize(marks[-1])
    return search(model)


def suite(path, name):
    """The file has a function of that name, which returns what `cpsat` does."""
    return runpy.run_path(path, {"cpsat": search, "timed": timed})[name]()


PROBLEMS = {"latin": latin, "sudoku": lambda path: latin(path, True), "colouring": colouring, "bandwidth": bandwidth}
peer, kind, *arguments = sys.argv[1:]
if peer != "cp-sat":
    flatzinc(peer, *PROBLEMS[kind](*arguments))
else:
    from ortools.sat.python import cp_model

    own = {"golomb": golomb, "suite": suite}.get(kind)
    answer, seconds = own(*arguments) if own else cp_sat(*PROBLEMS[kind](*arguments))
    print(answer if kind == "suite" else f"{answer}\n==========")
    print("seconds:", math.inf if answer == "stopped" else seconds, file=sys.stderr)
