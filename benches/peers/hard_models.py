"""The peers' models for the `hard` suite: hard_models.py flatzinc|cp-sat latin|sudoku|colouring FILE

`flatzinc` prints a model for Chuffed. `cp-sat` solves on one thread and prints the seconds that
solving took, which leaves out starting Python and building the model.
"""

import math
import sys


def square(cells, has_boxes):
    n = math.isqrt(len(cells))
    b = math.isqrt(n)
    units = [[r * n + c for c in range(n)] for r in range(n)]
    units += [list(column) for column in zip(*units)]
    if has_boxes:
        units += [[(u // b * b + i // b) * n + u % b * b + i % b for i in range(n)] for u in range(n)]
    return [(v or 1, v or n) for v in cells], units, False


def colouring(text):
    """The nodes of a greedy clique take the first colours."""
    pairs = {tuple(sorted(int(v) - 1 for v in line.split()[1:])) for line in text.splitlines() if line[:1] == "e"}
    edges = sorted(pair for pair in pairs if pair[0] != pair[1])
    around = [set() for _ in range(1 + max(b for _, b in edges))]
    for a, b in edges:
        around[a].add(b)
        around[b].add(a)

    def grow(node):
        clique, candidates = [node], around[node]
        while candidates:
            clique.append(max(sorted(candidates), key=lambda v: len(around[v] & candidates)))
            candidates = candidates & around[clique[-1]]
        return clique

    domains = [(1, 1 + max(map(len, around)))] * len(around)
    for colour, node in enumerate(max(map(grow, range(len(around))), key=len), 1):
        domains[node] = (colour, colour)
    return domains, edges, True


def flatzinc(domains, units, minimises):
    top = max(high for _, high in domains)
    declared = [f"var {low}..{high}: x{i}" for i, (low, high) in enumerate(domains)]
    rules, names = [], lambda unit, suffix="": ",".join(f"x{i}{suffix}" for i in unit)
    for unit in units:
        rules.append(f"int_ne({names(unit)})" if len(unit) == 2 else f"fzn_all_different_int([{names(unit)}])")
    if minimises:
        declared.append(f"var 1..{top}: used")
        rules += [f"int_le(x{i},used)" for i in range(len(domains))]
    else:
        # Saying that each value appears in each unit helps Chuffed a great deal.
        blanks = [i for i, (low, high) in enumerate(domains) if low < high]
        declared += [f"var bool: x{i}is{v}" for i in blanks for v in range(1, top + 1)]
        rules += [f"int_eq_reif(x{i},{v},x{i}is{v})" for i in blanks for v in range(1, top + 1)]
        for unit in units:
            missing = sorted(set(range(1, top + 1)) - {domains[i][0] for i in unit if domains[i][0] == domains[i][1]})
            rules += [f"bool_clause([{names(sorted(set(unit) & set(blanks)), f'is{v}')}],[])" for v in missing]
    search = f"int_search([{names(range(len(domains)))}],dom_w_deg,indomain_min,complete)"
    goal = f"solve :: {search} {'minimize used' if minimises else 'satisfy'}"
    print(*declared, *(f"constraint {rule}" for rule in rules), goal, sep=";\n", end=";\n")


def cp_sat(domains, units, minimises):
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    xs = [model.new_int_var(low, high, "") for low, high in domains]
    for unit in units:
        if len(unit) == 2:
            model.add(xs[unit[0]] != xs[unit[1]])
        else:
            model.add_all_different(xs[i] for i in unit)
    if minimises:
        used = model.new_int_var(1, max(high for _, high in domains), "")
        for x in xs:
            model.add(x <= used)
        model.minimize(used)
    solver.parameters.num_workers = 1
    assert solver.solve(model) == cp_model.OPTIMAL
    print(solver.wall_time)


peer, kind, path = sys.argv[1:]
with open(path) as file:
    text = file.read()
problem = {
    "latin": lambda: square([0 if cell == "." else int(cell) for cell in text.split()], False),
    "sudoku": lambda: square([0 if cell == "." else ord(cell) - ord("A") + 1 for cell in text.strip()], True),
    "colouring": lambda: colouring(text),
}[kind]()
{"flatzinc": flatzinc, "cp-sat": cp_sat}[peer](*problem)
