// Standing on any pair of days, from the epochs that strata/features/site/epochs.py writes.
//
// This is the doubt of strata/core/rules (doubts/, forks.py and support.py) over again, and must change when that does.
// tests/features/site/test_browser.py holds the two against each other at every boundary of both clocks.
"use strict";

const Standing = (() => {
  // Each epoch lists only what changed, so it is filled in from the one before.
  function load(nodes) {
    for (const node of nodes) {
      let state = {};
      node.epochs = node.epochs.map((epoch) => (state = { ...state, ...epoch }));
    }
    return nodes;
  }

  // `knownAt` is a day, meaning its end, or null for all that is known.
  function stateOf(node, knownAt) {
    for (let n = node.epochs.length - 1; n >= 0; n--) {
      if (!knownAt || node.epochs[n].from <= knownAt) return node.epochs[n];
    }
    return {};
  }

  function phaseOf(state, day) {
    if (!state.known) return "unknown";
    if (state.gone || (state.end && state.end <= day)) return "dead";
    return state.start && state.start > day ? "upcoming" : "current";
  }

  function reach(starts, step) {
    const reached = new Set(starts);
    for (const node of reached) for (const other of step(node)) reached.add(other);
    return reached;
  }

  function add(map, key, value) {
    if (map.has(key)) map.get(key).push(value);
    else map.set(key, [value]);
  }

  // Strongly connected components, each after those that it leads to. No recursion: a chain may be long.
  function* components(count, step) {
    const order = new Int32Array(count).fill(-1);
    const lowest = new Int32Array(count).fill(-1);
    const waiting = [];
    let seen = 0;
    const enter = (node) => {
      order[node] = lowest[node] = seen++;
      waiting.push(node);
      return { node, onward: step(node), next: 0 };
    };
    for (let first = 0; first < count; first++) {
      const stack = order[first] < 0 ? [enter(first)] : [];
      while (stack.length) {
        const top = stack[stack.length - 1];
        if (top.next < top.onward.length) {
          const other = top.onward[top.next++];
          if (order[other] < 0) stack.push(enter(other));
          else if (lowest[other] >= 0) lowest[top.node] = Math.min(lowest[top.node], order[other]);
          continue;
        }
        stack.pop();
        if (lowest[top.node] < order[top.node]) {
          const parent = stack[stack.length - 1].node;
          lowest[parent] = Math.min(lowest[parent], lowest[top.node]);
          continue;
        }
        const component = waiting.splice(waiting.lastIndexOf(top.node));
        for (const node of component) lowest[node] = -1;
        yield component;
      }
    }
  }

  function restingOn(among, clausesOf) {
    const resting = new Map();
    for (const node of among) for (const premise of clausesOf(node).flat()) add(resting, premise, node);
    return (premise) => resting.get(premise) ?? [];
  }

  // The nodes that can be built up, one after another, from what is given.
  function grounded(among, clausesOf, given) {
    const resting = restingOn(among, clausesOf);
    const built = new Set();
    const queue = [...among];
    for (const node of queue) {
      if (!built.has(node) && clausesOf(node).every((clause) => clause.some((p) => built.has(p) || given(p)))) {
        built.add(node);
        for (const other of resting(node)) queue.push(other);
      }
    }
    return built;
  }

  // What is left once every node with an unsupported clause is taken away, again and again.
  function supported(among, clausesOf, given) {
    const resting = restingOn(among, clausesOf);
    const left = new Set(among);
    const queue = [...among];
    for (const node of queue) {
      if (left.has(node) && !clausesOf(node).every((clause) => clause.some((p) => left.has(p) || given(p)))) {
        left.delete(node);
        for (const other of resting(node)) queue.push(other);
      }
    }
    return left;
  }

  // A clause that could never be met from outside the cycle may lean on the cycle. Any other must be grounded.
  function holdingInCycle(component, clauses, faulty, holds) {
    const inside = new Set(component);
    const all = (node) => clauses[node];
    const groundable = grounded(inside, all, (premise) => !inside.has(premise));
    const isCircular = (clause) => clause.every((premise) => inside.has(premise) && !groundable.has(premise));
    const grounding = (node) => clauses[node].filter((clause) => !isCircular(clause));
    const holdsOutside = (premise) => !inside.has(premise) && holds[premise];
    let holding = new Set(component.filter((node) => !faulty[node]));
    for (;;) {
      const left = supported(holding, all, holdsOutside);
      holding = grounded(left, grounding, holdsOutside);
      if (holding.size === left.size) return holding;
    }
  }

  // For each node that does not hold, the shortest way to a root cause; of equal ways, that by the first key.
  function fallsOf(clauses, faulty) {
    const holds = new Uint8Array(clauses.length);
    for (const component of components(clauses.length, (node) => clauses[node].flat())) {
      const [node] = component;
      if (component.length > 1 || clauses[node].some((clause) => clause.includes(node))) {
        for (const each of holdingInCycle(component, clauses, faulty, holds)) holds[each] = 1;
      } else {
        holds[node] = !faulty[node] && clauses[node].every((clause) => clause.some((premise) => holds[premise]));
      }
    }
    const fallen = [...clauses.keys()].filter((node) => !holds[node]);
    const resting = restingOn(fallen, (node) => clauses[node].filter((clause) => !clause.some((p) => holds[p])));
    const falls = new Map(fallen.filter((node) => faulty[node]).map((node) => [node, { depth: 0, root: node }]));
    for (let level = [...falls.keys()]; level.length; ) {
      const next = [];
      for (const cause of level) {
        const { depth, root } = falls.get(cause);
        for (const node of resting(cause)) {
          if (falls.has(node)) continue;
          falls.set(node, { depth: depth + 1, cause, root });
          next.push(node);
        }
      }
      level = next.sort((a, b) => a - b);
    }
    return falls;
  }

  // Gives, for each node, its `state`, its `standing` (`unknown` if it was not recorded yet) and its first `doubt`.
  // The code counts only if `isPresent`, as on the command line.
  function at(nodes, day, knownAt, isPresent) {
    const states = nodes.map((node) => stateOf(node, knownAt));
    const phases = states.map((state) => phaseOf(state, day));
    const isCurrent = (node) => phases[node] === "current";
    const into = (node) => (states[node].into ?? []).filter((other) => states[other].known);
    const onward = (node) => [...(states[node].next ?? []), ...into(node)];
    const survivor = (node) => {
      if (!states[node].into) return node;
      const way = [...reach([node], into)].pop();
      return into(way)[0] ?? way;
    };

    const own = states.map((state, node) => {
      const kind = state.fault ?? (isPresent && isCurrent(node) && nodes[node].code && "code");
      return kind && { kind, cause: node };
    });
    states.forEach((state, node) => {
      if (state.marked && state.marked <= day) own[node] = { kind: "marked" };
      const dead = state.repeats?.find((other) => phases[other] === "dead");
      if (dead !== undefined) own[node] = { kind: "dead-claim", cause: dead };
      if (state.overwritten && state.overwritten <= day) own[node] = { kind: "overwritten" };
    });
    states.forEach((state, node) => {
      for (const side of state.sides && isCurrent(node) ? reach(state.sides, into) : []) {
        if (states[side].known && !states[side].contradiction) own[side] = { kind: "contradiction", cause: node };
      }
      // A duplicate that was folded in on one branch, and buried on another.
      for (const kept of state.voided && state.voided <= day ? reach(into(node), into) : []) {
        if (kept !== node) own[kept] = { kind: "duplicate", cause: node };
      }
    });
    states.forEach((state, node) => {
      if (state.split || (state.next?.length ?? 0) + (state.into?.length ?? 0) < 2) return;
      const sides = new Map();
      onward(node).forEach((successor, branch) => {
        const reached = reach([successor], (each) => (isCurrent(each) ? [] : onward(each)));
        for (const end of reached) if (isCurrent(end)) add(sides, end, branch);
      });
      const ends = [...sides.keys()];
      for (const [end, branches] of sides) {
        const other = ends.find((each) => !sides.get(each).some((branch) => branches.includes(branch)));
        if (other !== undefined) own[end] = { kind: "fork", cause: other };
      }
    });

    const isGone = (node) => phases[node] === "dead" || phases[node] === "unknown";
    const clauses = states.map((state, node) => (isGone(node) ? [] : (state.needs ?? []).map((c) => c.map(survivor))));
    const faulty = states.map((state, node) => isGone(node) || state.reworded || Boolean(own[node]));
    const falls = fallsOf(clauses, faulty);

    function premiseDoubt(node) {
      for (const clause of clauses[node]) {
        if (!clause.every((premise) => falls.has(premise))) continue;
        const cause = clause.reduce((best, each) => (falls.get(each).depth < falls.get(best).depth ? each : best));
        const path = [cause];
        while (path.length < 10 && falls.get(path[path.length - 1]).depth) {
          path.push(falls.get(path[path.length - 1]).cause);
        }
        if (!path.includes(node)) return { kind: "premise", cause, root: falls.get(cause).root };
      }
      return undefined;
    }

    return states.map((state, node) => {
      const doubt = isCurrent(node) ? own[node] || premiseDoubt(node) : undefined;
      return { state, doubt, standing: isCurrent(node) ? (doubt ? "doubt" : "live") : phases[node] };
    });
  }

  return { load, at, reach, add };
})();
