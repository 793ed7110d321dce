import Checker.DecodeProblem

/-! # A problem and its bounds in words, from the values that the theorem is about -/

namespace ExactRetarget.Checker.Print

open Spec

variable {d f w : Nat}

/-- At most `most` of them, and then how many are left. -/
def several {α : Type} (write : α → String) (xs : List α) (separator := ", ") (most := 40) : String :=
  separator.intercalate ((xs.take most).map write ++ if most < xs.length then [s!"and {xs.length - most} more"] else [])

/-- A name that could be read as an expression, or as a reduction's u1, is set off. -/
def word (name : String) : String :=
  match name.toList with
  | first :: rest =>
    if first.isAlpha && rest.all (fun c => c.isAlphanum || c = '_') && !(first = 'u' && rest.all (·.isDigit)) then name else s!"«{name}»"
  | [] => "«»"

def signs (s : Signs) : String :=
  match s.negative, s.zero, s.positive with
  | true, false, false => "<" | true, true, false => "<=" | false, true, false => "=="
  | false, true, true => ">=" | false, false, true => ">" | true, false, true => "!="
  | _, _, _ => "?"

def linear (name : Nat → String) (x : Point Rat w) (constant : Rat := 0) : String :=
  let terms := ((List.finRange w).filter (x · != 0)).map fun i => if x i = 1 then name i else s!"{x i}*{name i}"
  " + ".intercalate (terms ++ if constant != 0 || terms.isEmpty then [toString constant] else [])

def condition (name : Nat → String) : Condition w → String
  | .sign s x c => s!"{linear name x c} {signs s} 0"
  | .always => "true"
  | .never => "false"
  | .and p .always | .or p .never => condition name p
  | .and p q => s!"{condition name p} and {condition name q}"
  | .or p q => s!"(({condition name p}) or ({condition name q}))"

def setName : SetName → String := pick "X" "A" "B" "C"

def score (name : Nat → String) (around : Nat) : Score w → String
  | .number q => if q.den = 1 && 0 ≤ q then toString q else s!"({q})"
  | .outcome i => name i
  | .utility k => s!"u{around - k}"
  | .mark k => s!"mark(u{around - k})"
  | .add x y => s!"({score name around x} + {score name around y})"
  | .sub x y => s!"({score name around x} - {score name around y})"
  | .mul x y => s!"({score name around x} * {score name around y})"
  | .div x y => s!"({score name around x} / {score name around y})"
  | .pow x y => s!"({score name around x} ** {score name around y})"
  | .exp x => s!"exp({score name around x})"
  | .log x => s!"log({score name around x})"
  | .max x y => s!"max({score name around x}, {score name around y})"
  | .min x y => s!"min({score name around x}, {score name around y})"
  | .compare s x y => s!"({score name around x} {signs s} {score name around y})"
  | .ite t x y => s!"({score name around x} if {score name around t} else {score name around y})"
  | .sum s x => s!"sum({score name (around + 1) x} for u{around + 1} in {setName s})"
  | .greatest s x => s!"max({score name (around + 1) x} for u{around + 1} in {setName s})"
  | .least s x => s!"min({score name (around + 1) x} for u{around + 1} in {setName s})"

def winner : Winner → String | .A => "A" | .B => "B" | .tie => "tie"

/-- Shared branches can make a tree vast, so it stops at a depth. -/
def tree (name : Nat → String) : Nat → Tree w → String
  | _, .leaf x => winner x
  | 0, _ => "..."
  | depth + 1, .question s x yes no =>
    s!"({tree name depth yes} if {score name 0 x} {signs s} 0 else {tree name depth no})"

def point (p : Point Rat w) : String := s!"({several toString (List.ofFn p)})"

def atoms (listed : List (Rat × Point Rat w)) : String :=
  several (fun (mass, p) => if mass = 1 then point p else s!"{point p} with mass {mass}") listed

def rule (name : Nat → String) : Rule d f → List (String × String)
  | .score a b => if a = b then [("f(X)", score name 0 a)] else [("f(A)", score name 0 a), ("f(B)", score name 0 b)]
  | .bandit b => [("bandit", s!"epsilon {b.epsilon.elim toString (name <| d + ·.val)}, {b.trials} trials, exploring " ++
      if b.others then "the other arms" else "all arms")]
  | .table rows => [("table", several (fun (p, a, b) => s!"{point p}: f(A) = {a}, f(B) = {b}") rows "; ")]
  | .tree seen => [("winner", tree name 5 seen)]
  | .listed [] => [("winners", "not known")]
  | .listed seen =>
    [("winners", several (fun (θ, v, x) => s!"{atoms θ}{if f = 0 then "" else " at " ++ point v}: {winner x}") seen "; ")]

def candidates : Candidates d → String
  | .reals => "every point"
  | .grid values => s!"every point over {several toString values}"
  | .orbit seed => s!"the orbit of {point seed}"
  | .points listed => several point listed
  | .distribution listed => s!"the orbit of the distribution {atoms listed}"

def mdp (name : Nat → String) (states : List String) (M : Mdp d f) : List (String × String) :=
  let state (s : Nat) := states[s]?.elim (name s) word
  let selection : Selection M.n → String
    | .firstAction actions => s!"first actions {actions}"
    | .destination listed => s!"destinations [{several (state ·.val) listed}]"
    | .start listed => s!"starts [{several (state ·.val) listed}]"
  let criterion := match M.criterion with
    | .discounted γ => s!"discount {γ.elim toString fun k : Fin f => name (d + k)}"
    | .average => "average" | .finalState horizon => s!"the state at step {horizon}"
  let each (write : Fin M.n → String) := several (fun s => s!"{state s.val} -> {write s}") (List.finRange M.n) "; "
  [("MDP", s!"from {several (fun s : Fin M.n => state s) M.starts}; {criterion}; A is {selection M.A}; B is {M.B.elim "the rest" selection}"),
    ("actions", each fun s => s!"[{several (linear state ·) (M.actions s)}]"),
    ("features", if states.isEmpty then "" else each (linear name <| M.features ·)),
    ("optimal", several (fun e : Fin M.n × Nat => s!"action {e.2} in {state e.1}") M.optimal)].filter (·.2 != "")

def polynomial (named : Decode.Named) (p : Polynomial) : String :=
  if p.isEmpty then "0" else " + ".intercalate <| p.map fun (c, factors) =>
    "*".intercalate ((if c = 1 && !factors.isEmpty then [] else [toString c]) ++ factors.map fun k => named.names.getD (named.d + k) "?")

def problem (named : Decode.Named) : List (String × String) :=
  let P := named.problem
  let name (i : Nat) := named.names[i]?.elim "?" word
  let details {w} (o : Choice w) := (if o.weight = 1 then "" else s!" (weight {o.weight})") ++ if o.mark = 0 then "" else s!" (mark {o.mark})"
  let outcomes := List.finRange named.d
  let listed := P.options.map (fun o => (o.inA, o.inB, linear name o.vector ++ details o)) ++ P.blocks.elim [] fun B =>
    outcomes.flatMap fun i => (B.units i).map fun o => (o.inA, o.inB, linear (fun _ => s!"each of {name i}") o.vector ++ details o)
  let options (label : String) (test : Bool → Bool → Bool) :=
    let found := listed.filter fun o => test o.1 o.2.1
    if found.isEmpty then [] else [(label, several (·.2.2) found "; ")]
  let moves (φ : Perm named.d) :=
    "[" ++ several (fun i => s!"{name i.val} -> {name (φ.to i)}") ((List.finRange _).filter fun i => φ.to i != i) ++ "]"
  [("outcomes", several (fun i => name i.val ++ P.blocks.elim "" fun B => s!" ({polynomial named (B.size i)} of them)") outcomes)] ++
  (List.ofFn fun k => ("free", s!"{name (named.d + k.val)}: " ++ condition (fun _ => name (named.d + k.val)) (P.ranges k) ++
    if named.stretches.any (·.size.any (k.val ∈ ·.2)) then ", a whole number" else "")) ++
  named.fixed.map (fun (name, value) => ("fixed", s!"{name} = {value}")) ++
  P.mdp.elim [] (mdp name named.states) ++
  options "A" (fun a _ => a) ++ options "B" (fun _ b => b) ++ options "other" (!· && !·) ++ rule name P.rule ++
  [("space", (if P.generic then "almost " else "") ++ candidates P.space.candidates ++
    if P.space.distinct then ", with distinct coordinates" else "")] ++
  [("each x", condition (fun _ => "x") P.space.each), ("where", condition name P.space.where)].filter (·.2 != "true") ++
  [("group", P.generators.elim "all permutations" fun gs => s!"generated by {several moves gs}")]

def assumptions (named : Decode.Named) : List String :=
  (match named.problem.rule with
  | .tree _ | .listed (_ :: _) => ["the function agrees with the certificate's record of it"]
  | _ => []) ++
  (if named.inexact then ["the function's floats are taken at their exact values"] else []) ++
  if named.problem.rule.usesExp then ["exp and log obey Spec.ExpLaws, as they do on the reals"] else []

def bound (named : Decode.Named) : Bound → String
  | .degreeAtLeast n => s!"degree >= {n}" | .degreeAtMost n => s!"degree <= {n}"
  | .tendencyAtLeast n => s!"tendency >= {n}" | .tendencyAtMost n => s!"tendency <= {n}"
  | .neverA => "A never wins" | .simple => "simple" | .notSimple => "not simple"
  | .growing degree holds r s => (if holds then "" else "not: ") ++ (if degree then "degree >= " else "tendency >= ") ++
    (if s = [(1, [])] then polynomial named r else s!"({polynomial named r}) / ({polynomial named s})") ++ " at every size"

end ExactRetarget.Checker.Print
