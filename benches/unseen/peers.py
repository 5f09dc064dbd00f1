"""A CP-SAT model of each puzzle. The runner supplies `cpsat` and `timed`.

Each uses the setting with the least CPU time: the default or linearization_level=2.
Where both take over a second, workers=8 was tried too.
"""
import json
from itertools import combinations, permutations, product
from math import isqrt
from pathlib import Path

from ortools.sat.python.cp_model import CpModel


def read(name, *params):
    with open(Path(__file__).with_name(name + ".json")) as file:
        found = json.load(file)
    return [found[param] for param in params]


def numbers(m, length, least, most):
    return [m.new_int_var(least, most, f"x{i}") for i in range(length)]


def flags(m, length):
    return [m.new_bool_var(f"b{i}") for i in range(length)]


def squares(m, side):
    return {p: m.new_bool_var(str(p)) for p in product(range(side), repeat=2)}


def choices(m, items, options):
    """A row of flags for each item, with exactly one true."""
    table = []
    for _ in range(items):
        table.append(flags(m, options))
        m.add_exactly_one(table[-1])
    return table


def matching(m, size):
    table = choices(m, size, size)
    for line in zip(*table):
        m.add_exactly_one(line)
    return table


def spans(m, starts, lengths):
    return [m.new_fixed_size_interval_var(start, length, "") for start, length in zip(starts, lengths)]


def column(table, k):
    return [row[k] for row in table]


def weigh(factors, terms):
    return sum(factor * term for factor, term in zip(factors, terms))


def aircraft_landing():
    n = 10
    target, early, late, fine, gap = read("aircraft_landing", "target", "early", "late", "fine", "gap")
    m = CpModel()
    land = [m.new_int_var(a, b, "") for a, b in zip(early, late)]
    off = numbers(m, n, 0, max(late))
    for i, j in combinations(range(n), 2):
        first = m.new_bool_var("")
        m.add(land[i] + gap[i][j] <= land[j]).only_enforce_if(first)
        m.add(land[j] + gap[j][i] <= land[i]).only_enforce_if(~first)
    for i in range(n):
        m.add_abs_equality(off[i], land[i] - target[i])
    m.minimize(weigh(fine, off))
    return cpsat(m)


def auction():
    lots = 70
    bundle, price = read("auction", "bundle", "price")
    m = CpModel()
    accept = flags(m, len(price))
    for lot in range(lots):
        m.add_at_most_one(on for on, wanted in zip(accept, bundle) if lot in wanted)
    m.maximize(weigh(price, accept))
    return cpsat(m)


def block_design():
    v, b, r, k, meet = 13, 26, 6, 3, 1
    m = CpModel()
    x = [flags(m, b) for _ in range(v)]
    for row in x:
        m.add(sum(row) == r)
    for j in range(b):
        m.add(sum(column(x, j)) == k)
    for p, q in combinations(x, 2):
        both = flags(m, b)
        for on, one, other in zip(both, p, q):
            m.add_bool_and(one, other).only_enforce_if(on)
            m.add_bool_or(on, ~one, ~other)
        m.add(sum(both) == meet)
    return cpsat(m)


def capital_budgeting():
    n = 40
    need, budget, gain = read("capital_budgeting", "need", "budget", "gain")
    m = CpModel()
    take = flags(m, n)
    for row, most in zip(need, budget):
        m.add(weigh(row, take) <= most)
    m.maximize(weigh(gain, take))
    return cpsat(m)


def chameleons():
    steps, red, green, blue = 25, 8, 10, 12
    m = CpModel()
    total, number = red + green + blue, [red, green, blue]
    moves = choices(m, steps, 4)
    for move, later in zip(moves, moves[1:]):
        m.add_implication(move[3], later[3])
    for move in moves:
        after = numbers(m, 3, 0, total)
        for c in range(3):
            m.add(after[c] == number[c] + 3 * move[c] - 1 + move[3])
        number = after
    for left, on in zip(number, choices(m, 1, 3)[0]):
        m.add(left == total).only_enforce_if(on)
    return cpsat(m)


def costas_array():
    n = 8
    m = CpModel()
    x = numbers(m, n, 1, n)
    m.add_all_different(x)
    for d in range(1, n):
        m.add_all_different(x[i + d] - x[i] for i in range(n - d))
    return cpsat(m)


def densest_subgraph():
    k = 11
    [g] = read("densest_subgraph", "g")
    m = CpModel()
    chosen, inside = flags(m, len(g["nodes"])), flags(m, len(g["edges"]))
    m.add(sum(chosen) == k)
    for on, (a, b) in zip(inside, g["edges"]):
        m.add_implication(on, chosen[a])
        m.add_implication(on, chosen[b])
    m.maximize(sum(inside))
    return cpsat(m, linearization_level=2)


def dominating_set():
    [g] = read("dominating_set", "g")
    m = CpModel()
    guard = flags(m, len(g["nodes"]))
    for v in g["nodes"]:
        m.add_bool_or([guard[v]] + [guard[a + b - v] for a, b in g["edges"] if v in (a, b)])
    m.minimize(sum(guard))
    return cpsat(m, linearization_level=2)


def exam_timetable():
    n, slots = 18, 6
    [shared] = read("exam_timetable", "shared")
    m = CpModel()
    x, close = choices(m, n, slots), flags(m, len(shared))
    for s in range(slots):
        m.add(sum(column(x, s)) <= 4)
        for on, (a, b, _) in zip(close, shared):
            m.add_at_most_one(x[a][s], x[b][s])
            if s:
                m.add_bool_or(on, ~x[a][s], ~x[b][s - 1])
                m.add_bool_or(on, ~x[b][s], ~x[a][s - 1])
    m.minimize(weigh(column(shared, 2), close))
    return cpsat(m)


def flow_shop():
    n, k = 10, 5
    [time] = read("flow_shop", "time")
    m = CpModel()
    x = matching(m, n)
    finish = [numbers(m, k, 0, sum(map(sum, time))) for _ in range(n)]
    for i, s in product(range(n), range(k)):
        length = weigh(column(time, s), x[i])
        m.add(finish[i][s] >= (finish[i - 1][s] if i else 0) + length)
        m.add(finish[i][s] >= (finish[i][s - 1] if s else 0) + length)
    m.minimize(finish[-1][-1])
    return cpsat(m, linearization_level=2)


def langford():
    n = 48
    m = CpModel()
    first = [m.new_int_var(1, 2 * n - k - 1, "") for k in range(1, n + 1)]
    m.add_all_different(first + [p + k + 1 for k, p in enumerate(first, 1)])
    return cpsat(m)


def league_ranking():
    n = 22
    [wins] = read("league_ranking", "wins")
    m = CpModel()
    above = {p: m.new_bool_var("") for p in combinations(range(n), 2)}
    for a, b, c in combinations(range(n), 3):
        m.add_bool_or(~above[a, b], ~above[b, c], above[a, c])
        m.add_bool_or(above[a, b], above[b, c], ~above[a, c])
    m.maximize(sum(wins[a][b] * on + wins[b][a] * (1 - on) for (a, b), on in above.items()))
    return cpsat(m, linearization_level=2)


def lot_sizing():
    weeks, most = 52, 400
    demand, setup, unit = read("lot_sizing", "demand", "setup", "unit")
    m = CpModel()
    make, stock, run = numbers(m, weeks, 0, most), numbers(m, weeks, 0, sum(demand)), flags(m, weeks)
    for t in range(weeks):
        m.add(stock[t] == (stock[t - 1] if t else 0) + make[t] - demand[t])
        m.add(make[t] <= most * run[t])
    m.minimize(weigh(setup, run) + weigh(unit, make) + sum(stock))
    return cpsat(m, linearization_level=2)


def market_split():
    n = 24
    buys, share = read("market_split", "buys", "share")
    m = CpModel()
    ours = flags(m, n)
    for row, total in zip(buys, share):
        m.add(weigh(row, ours) == total)
    return cpsat(m, linearization_level=2)


def maximum_cut():
    n = 30
    [link] = read("maximum_cut", "link")
    m = CpModel()
    side, cut = flags(m, n), flags(m, len(link))
    for on, (a, b, _) in zip(cut, link):
        m.add_bool_or(~on, side[a], side[b])
        m.add_bool_or(~on, ~side[a], ~side[b])
    m.maximize(weigh(column(link, 2), cut))
    return cpsat(m, linearization_level=2)


def most_bishops():
    n = 40
    [barred] = read("most_bishops", "barred")
    m = CpModel()
    bishop = squares(m, n)
    for r, c in barred:
        m.add(bishop[r, c] == 0)
    for k in range(2 * n - 1):
        m.add_at_most_one(on for (r, c), on in bishop.items() if r + c == k)
        m.add_at_most_one(on for (r, c), on in bishop.items() if r - c == k - n + 1)
    m.maximize(sum(bishop.values()))
    return cpsat(m, linearization_level=2)


def odd_knight_tour():
    n = 25
    m = CpModel()
    leaps = [(p, q) for p, q in permutations(range(n * n), 2) if abs((p // n - q // n) * (p % n - q % n)) == 2]
    m.add_circuit([(p, q, m.new_bool_var("")) for p, q in leaps])
    return cpsat(m)


def p_median():
    n, p = 30, 4
    people, dist = read("p_median", "people", "dist")
    m = CpModel()
    centre, x = flags(m, n), choices(m, n, n)
    m.add(sum(centre) == p)
    for i, j in product(range(n), repeat=2):
        m.add_implication(x[i][j], centre[j])
    m.minimize(weigh(people, map(weigh, dist, x)))
    return cpsat(m, linearization_level=2)


def palindrome_product():
    n = 6
    m = CpModel()
    half, whole = numbers(m, n, 0, 9), m.new_int_var(0, 100 ** n, "")
    m.add(half[0] != 0)
    m.add(whole == weigh([10 ** i for i in range(2 * n)], half + half[::-1]))
    m.add_multiplication_equality(whole, numbers(m, 2, 10 ** (n - 1), 10 ** n - 1))
    m.maximize(whole)
    return cpsat(m)


def pancakes():
    n, steps = 9, 11
    [first] = read("pancakes", "first")
    m = CpModel()
    flip = choices(m, steps, n)
    stack = [first] + [numbers(m, n, 0, n - 1) for _ in range(steps - 1)] + [range(n)]
    for t, k, i in product(range(steps), range(n), range(n)):
        m.add(stack[t + 1][i] == stack[t][k - i if i <= k else i]).only_enforce_if(flip[t][k])
    for t in range(1, steps):
        m.add_implication(flip[t - 1][0], flip[t][0])
    m.minimize(steps - sum(column(flip, 0)))
    return cpsat(m)


def peg_triangle():
    n = 5
    m = CpModel()
    holes = [(r, c) for r in range(n) for c in range(r + 1)]
    steps = [(0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1)]
    lines = [[(r + k * a, c + k * b) for k in range(3)] for r, c in holes for a, b in steps]
    jumps = [line for line in lines if line[2] in holes]
    peg = {p: m.new_constant(int(p != (1, 0))) for p in holes}
    for move in choices(m, len(holes) - 2, len(jumps)):
        after = dict(zip(holes, flags(m, len(holes))))
        for on, (a, b, c) in zip(move, jumps):
            m.add_bool_and(peg[a], peg[b], ~peg[c]).only_enforce_if(on)
        for p in holes:
            m.add(after[p] == peg[p] + sum(on if p == line[2] else -on for on, line in zip(move, jumps) if p in line))
        peg = after
    return cpsat(m)


def radio_channels():
    n = 27
    [clash] = read("radio_channels", "clash")
    m = CpModel()
    channel, top = numbers(m, n, 1, 60), m.new_int_var(1, 60, "")
    for a, b, gap in clash:
        lower = m.new_bool_var("")
        m.add(channel[a] + gap <= channel[b]).only_enforce_if(lower)
        m.add(channel[b] + gap <= channel[a]).only_enforce_if(~lower)
    m.add_max_equality(top, channel)
    m.minimize(top)
    return cpsat(m)


def ramsey_party():
    n, a, b = 10, 3, 4
    m = CpModel()
    friends = {p: m.new_bool_var("") for p in combinations(range(n), 2)}
    for group in combinations(range(n), a):
        m.add_bool_or(~friends[p] for p in combinations(group, 2))
    for group in combinations(range(n), b):
        m.add_bool_or(friends[p] for p in combinations(group, 2))
    return cpsat(m)


def right_triangle():
    perimeter = 47060
    m = CpModel()
    sides, areas = numbers(m, 3, 1, perimeter), numbers(m, 3, 1, perimeter ** 2)
    for side, area in zip(sides, areas):
        m.add_multiplication_equality(area, [side, side])
    m.add(sides[0] < sides[1])
    m.add(sides[1] < sides[2])
    m.add(sum(sides) == perimeter)
    m.add(areas[0] + areas[1] == areas[2])
    return cpsat(m)


def shift_staffing():
    hours = 48
    [need] = read("shift_staffing", "need")
    m = CpModel()
    long, short = numbers(m, hours, 0, 50), numbers(m, hours, 0, 50)
    for t in range(hours):
        m.add(sum(long[t - k] for k in range(9) if k != 4) + sum(short[t - k] for k in range(4)) >= need[t])
    m.minimize(120 * sum(long) + 70 * sum(short))
    return cpsat(m)


def signed_table():
    n = 5
    m = CpModel()
    minus = [flags(m, n) for _ in range(n)]
    for i in range(n):
        m.add_bool_xor(minus[i] + [True])
        m.add_bool_xor(column(minus, i))
    return cpsat(m)


def square_sum_circle():
    n = 300
    m = CpModel()
    arcs = [(a, b) for a, b in permutations(range(1, n + 1), 2) if isqrt(a + b) ** 2 == a + b]
    m.add_circuit([(a - 1, b - 1, m.new_bool_var("")) for a, b in arcs])
    return cpsat(m)


def strip_packing():
    n, roll = 12, 20
    w, h = read("strip_packing", "w", "h")
    m = CpModel()
    x, y = [m.new_int_var(0, roll - side, "") for side in w], numbers(m, n, 0, sum(h))
    across, along = spans(m, x, w), spans(m, y, h)
    m.add_no_overlap_2d(across, along)
    m.add_cumulative(along, w, roll)
    length = m.new_int_var(0, sum(h), "")
    m.add_max_equality(length, [a + b for a, b in zip(y, h)])
    m.minimize(length)
    return cpsat(m, linearization_level=2)


def three_squares():
    most, total = 800, 637735
    m = CpModel()
    roots, powers = numbers(m, 3, 0, most), numbers(m, 3, 0, most ** 2)
    for root, power in zip(roots, powers):
        m.add_multiplication_equality(power, [root, root])
    m.add(roots[0] <= roots[1])
    m.add(roots[1] <= roots[2])
    m.add(sum(powers) == total)
    return cpsat(m, linearization_level=2)


def van_der_waerden():
    n, colours, k = 150, 2, 5
    m = CpModel()
    x = choices(m, n, colours)
    for a, c in product(range(n), range(colours)):
        for d in range(1, (n - 1 - a) // (k - 1) + 1):
            m.add_bool_or(~x[a + i * d][c] for i in range(k))
    return cpsat(m)


def vehicle_routing():
    n, room = 16, 93
    demand, dist = read("vehicle_routing", "demand", "dist")
    m = CpModel()
    drive = {p: m.new_bool_var("") for p in permutations(range(n + 1), 2)}
    m.add_multiple_circuit([(a, b, on) for (a, b), on in drive.items()])
    load = [m.new_int_var(d, room, "") for d in demand]
    for a, b in permutations(range(1, n + 1), 2):
        m.add(load[b] >= load[a] + demand[b]).only_enforce_if(drive[a, b])
    m.minimize(sum(dist[a][b] * on for (a, b), on in drive.items()))
    return cpsat(m, linearization_level=2)


def warehouses():
    n, k = 12, 36
    rent, room, demand, cost = read("warehouses", "rent", "room", "demand", "cost")
    m = CpModel()
    opened, x = flags(m, n), choices(m, k, n)
    for w in range(n):
        m.add(weigh(demand, column(x, w)) <= room[w] * opened[w])
    m.minimize(weigh(rent, opened) + sum(map(weigh, cost, x)))
    return cpsat(m, linearization_level=2)
