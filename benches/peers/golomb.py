"""golomb.py MARKS: proves the shortest ruler with CP-SAT on one thread, and prints the seconds it took.

The model is that of minizinc/golomb.mzn.
"""

import sys

from ortools.sat.python import cp_model

n = int(sys.argv[1])
model, solver = cp_model.CpModel(), cp_model.CpSolver()
marks = [model.new_int_var(0, n * n, "") for _ in range(n)]
distances = []
for i in range(n):
    for j in range(i + 1, n):
        distances.append(model.new_int_var((j - i) * (j - i + 1) // 2, n * n, ""))
        model.add(distances[-1] == marks[j] - marks[i])
model.add(marks[0] == 0)
model.add(distances[0] < distances[-1])
model.add_all_different(distances)
model.add_decision_strategy(marks, cp_model.CHOOSE_FIRST, cp_model.SELECT_MIN_VALUE)
model.minimize(marks[-1])
solver.parameters.num_workers = 1
assert solver.solve(model) == cp_model.OPTIMAL
print(solver.wall_time)
