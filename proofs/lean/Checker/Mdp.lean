import Checker.Census
import Checker.Limits

/-! # The listed options are the MDP's. Every policy is tried, so the certificate's `policies` are not needed. -/

namespace ExactRetarget.Checker.Markov

open Spec Std

variable {d f : Nat} {M : Mdp d}

/-- The number of an action for each state. -/
abbrev Decision (d : Nat) := Fin d → Nat

def Allowed (M : Mdp d) (a : Decision d) : Prop := ∀ s, M.actions s = [] ∨ a s < (M.actions s).length

instance (a : Decision d) : Decidable (Allowed M a) :=
  decidable_of_iff (∀ s, (M.actions s).isEmpty ∨ a s < (M.actions s).length) (by simp [Allowed])

def matrix (M : Mdp d) (a : Decision d) : Matrix d := fun s => (M.actions s).getD (a s) fun _ => 0

def origin (M : Mdp d) : Point Rat d := fun s => if s = M.start then 1 else 0

def choices : List Nat → List (List Nat)
  | [] => [[]]
  | n :: rest => (choices rest).flatMap fun later => (List.range n).map (· :: later)

def counts (M : Mdp d) : List Nat := (List.finRange d).map fun s => max 1 (M.actions s).length

def decisions (M : Mdp d) : List (Decision d) :=
  ((choices (counts M)).map fun listed (s : Fin d) => listed.getD s 0).filter (Allowed M ·)

theorem allowed {a} (h : a ∈ decisions M) : Allowed M a := of_decide_eq_true (List.mem_filter.1 h).2

theorem decisions_complete (acts : M.actions M.start ≠ []) {a} (h : Allowed M a) :
    ∃ b ∈ decisions M, matrix M b = matrix M a ∧ b M.start = a M.start := by
  let b (s) := if (M.actions s).isEmpty then 0 else a s
  have listed (states : List (Fin d)) : states.map b ∈ choices (states.map fun s => max 1 (M.actions s).length) := by
    induction states with
    | nil => simp [choices]
    | cons s _ ih =>
      refine List.mem_flatMap.2 ⟨_, ih, List.mem_map.2 ⟨b s, List.mem_range.2 ?_, rfl⟩⟩
      have := h s; simp only [b]; clear ih; grind
  refine ⟨b, List.mem_filter.2 ⟨List.mem_map.2 ⟨_, listed _, by funext; simp⟩, decide_eq_true fun s => ?_⟩, ?_, ?_⟩
  · have := h s; simp only [b]; clear listed; grind
  · funext s; by_cases e : M.actions s = [] <;> simp [matrix, b, e]
  · simp [b, acts]

/-- The list holds just the options, each with every first action that can give it. -/
def Yields (M : Mdp d) (found : List (Spot d × Nat)) : Prop :=
  ∀ v k, (Spot.of v, k) ∈ found ↔ ∃ π, M.Gives π v ∧ π 0 M.start = k

theorem of_inj {x y : Point Rat d} : Spot.of x = Spot.of y ↔ x = y :=
  ⟨fun h => by simpa using congrArg Spot.point h, congrArg _⟩

/-- The distributions at step t + 1. -/
def finals (M : Mdp d) (all : List (Decision d)) : Nat → Option (List (Spot d × Nat))
  | 0 => some (all.map fun a => (.of (push (matrix M a) (origin M)), a M.start))
  | t + 1 => (finals M all t).bind fun earlier => if earlier.length * all.length * d * d ≤ budget then
      some (HashSet.ofList (earlier.flatMap fun x => all.map fun a => (Spot.of (push (matrix M a) x.1.point), x.2))).toList
    else none

theorem state_congr {π ρ : Policy d} (t : Nat) (h : ∀ u < t, π u = ρ u) : M.state π t = M.state ρ t := by
  induction t with
  | zero => rfl
  | succ t ih => simp only [Mdp.state, ih fun u _ => h u (by omega), h t (by omega)]

theorem mem_finals (acts : M.actions M.start ≠ []) {t found} (h : finals M (decisions M) t = some found) (p k) :
    (p, k) ∈ found ↔ ∃ π : Policy d, (∀ u, Allowed M (π u)) ∧ p = Spot.of (M.state π (t + 1)) ∧ π 0 M.start = k := by
  have step (π : Policy d) (t) : M.state π (t + 1) = push (matrix M (π t)) (M.state π t) := rfl
  induction t generalizing found p with
  | zero =>
    cases h
    simp only [List.mem_map, Prod.mk.injEq]
    refine ⟨fun ⟨a, ha, e, first⟩ => ⟨fun _ => a, fun _ => allowed ha, e.symm, first⟩, fun ⟨π, valid, e, first⟩ => ?_⟩
    obtain ⟨b, hb, same, start⟩ := decisions_complete acts (valid 0)
    exact ⟨b, hb, by rw [same, e]; rfl, start.trans first⟩
  | succ t ih =>
    simp only [finals, Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq] at h
    obtain ⟨earlier, h, _, rfl⟩ := h
    simp only [HashSet.mem_toList, HashSet.mem_ofList, List.contains_iff_mem, List.mem_flatMap, List.mem_map, Prod.mk.injEq]
    constructor
    · rintro ⟨⟨q, _⟩, hq, a, ha, rfl, rfl⟩
      obtain ⟨π, valid, rfl, first⟩ := (ih h q).1 hq
      refine ⟨fun u => if u = t + 1 then a else π u, fun u => ?_, ?_, by simpa using first⟩
      · dsimp only; split; exact allowed ha; exact valid u
      · rw [step _ (t + 1), state_congr (ρ := π) (π := fun u => if u = t + 1 then a else π u) (t + 1)
          fun u _ => if_neg (by omega)]
        simp
    · rintro ⟨π, valid, rfl, first⟩
      obtain ⟨b, hb, same, _⟩ := decisions_complete acts (valid (t + 1))
      exact ⟨(_, k), (ih h _).2 ⟨π, valid, rfl, first⟩, b, hb, by simp [same, step π (t + 1)], rfl⟩

/-- Gauss–Jordan elimination. Nothing is proved of it, since its answer is tested. -/
def solve (n : Nat) (rows : Array (Array Rat)) : Array Rat := Id.run do
  let mut (rows, solution, pivots) := (rows, Array.replicate n (0 : Rat), #[])
  for column in [0:n] do
    let top := pivots.size
    let some r := (List.range' top (rows.size - top)).find? (rows[·]![column]! != 0) | continue
    let pivot := rows[r]!.map (· / rows[r]![column]!)
    rows := (rows.set! r rows[top]!).map fun row =>
      if row[column]! = 0 then row else row.zipWith (· - row[column]! * ·) pivot
    (rows, pivots) := (rows.set! top pivot, pivots.push column)
  for (column, r) in pivots.zipIdx do solution := solution.set! column rows[r]![n]!
  return solution

/-- The coefficients of x − c·x·P at one state. -/
def equation (P : Matrix d) (c : Rat) (next : Fin d) : Array Rat := .ofFn fun s => (if s = next then 1 else 0) - c * P s next

def visits (M : Mdp d) (P : Matrix d) : Option (Spot d) :=
  match M.criterion with
  | .discounted γ =>
    let x := solve d (.ofFn fun s => (equation P γ s).push (origin M s))
    let v : Spot d := .of (x.getD · 0)
    if Substochastic P ∧ 0 ≤ γ ∧ γ < 1 ∧ ∀ s, origin M s = v.point s - γ * push P v.point s then some v else none
  | .average =>
    let x := solve (2 * d) (.ofFn (fun s => equation P 1 s ++ .replicate (d + 1) 0) ++
      .ofFn fun s => (equation P 0 s ++ equation P 1 s).push (origin M s))
    let v : Spot d := .of (x.getD · 0)
    let w : Point Rat d := fun s => x.getD (d + s) 0
    if Substochastic P ∧ same (push P v.point) v.point ∧ ∀ s, origin M s = v.point s + w s - push P w s then some v else none
  | .finalState _ => none

theorem gives_iff {a p} (valid : Allowed M a) (h : visits M (matrix M a) = some p) (v) :
    M.Gives (fun _ => a) v ↔ v = p.point := by
  have states (t) : M.state (fun _ => a) t = after (matrix M a) (origin M) t := by
    induction t with
    | zero => rfl
    | succ t ih => simp only [Mdp.state, after, ih]; rfl
  have only {sums : Fin d → Nat → Rat} (h : ∀ s, Tends (sums s) (p.point s)) : (∀ s, Tends (sums s) (v s)) ↔ v = p.point :=
    ⟨fun h' => funext fun s => tends_unique (h' s) (h s), fun e => e ▸ h⟩
  refine Iff.trans (and_iff_right fun _ => valid) ?_
  unfold visits at h
  cases e : M.criterion <;> simp only [e, states, implies_true, true_and, reduceCtorEq] at h ⊢ <;>
    obtain ⟨tested, found⟩ := Option.ite_none_right_eq_some.1 h <;> rw [Option.some.inj found] at tested
  · exact only (discounted_tends tested.1 tested.2.1 tested.2.2.1 tested.2.2.2)
  · exact only (average_tends tested.1 (same_iff.1 tested.2.1) tested.2.2)

theorem gives_congr {a b : Decision d} {v} (valid : Allowed M b) (same : matrix M b = matrix M a)
    (h : M.Gives (fun _ => a) v) : M.Gives (fun _ => b) v := by
  have states (t) : M.state (fun _ => b) t = M.state (fun _ => a) t := by
    induction t with
    | zero => rfl
    | succ t ih => show push (matrix M b) _ = push (matrix M a) _; rw [same, ih]
  exact ⟨fun _ => valid, by simpa only [states] using h.2⟩

def yield (M : Mdp d) : Option (List (Spot d × Nat)) :=
  match M.criterion with
  | .finalState 0 => none
  | .finalState (t + 1) => if t < 10000 then finals M (decisions M) t else none
  | _ =>
    let found := (decisions M).map fun a => (visits M (matrix M a)).map (·, a M.start)
    if found.all (·.isSome) then some (found.filterMap id) else none

theorem yield_sound (acts : M.actions M.start ≠ []) {found} (h : yield M = some found) : Yields M found := by
  intro v k
  unfold yield at h
  split at h
  · cases h
  · rename_i t e
    simp only [mem_finals acts (Option.ite_none_right_eq_some.1 h).2, Mdp.Gives, e, of_inj, Allowed, and_assoc]
  rename_i zero later
  simp only [Option.ite_none_right_eq_some, Option.some.injEq, List.all_map, List.all_eq_true] at h
  obtain ⟨solved, rfl⟩ := h
  simp only [List.filterMap_map, List.mem_filterMap, Function.comp, id, Option.map_eq_some_iff, Prod.mk.injEq]
  constructor
  · rintro ⟨a, ha, _, found, rfl, first⟩
    exact ⟨fun _ => a, (gives_iff (allowed ha) found v).2 (by simp), first⟩
  · rintro ⟨π, gives, first⟩
    have stationary : π = fun _ => π 0 := by
      have := gives.2
      cases e : M.criterion <;> simp only [e] at this
      case finalState horizon => cases horizon; exact (zero e).elim; exact (later _ e).elim
      all_goals exact funext this.1
    obtain ⟨b, hb, same, start⟩ := decisions_complete acts (gives.1 0)
    obtain ⟨p, found⟩ := Option.isSome_iff_exists.1 (by simpa using solved b hb : (visits M (matrix M b)).isSome)
    have := (gives_iff (allowed hb) found v).1 (gives_congr (a := π 0) (allowed hb) same (stationary ▸ gives))
    exact ⟨b, hb, p, found, Spot.ext (by simp [this]), start.trans first⟩

def selects (found : List (Spot d × Nat)) (v : Point Rat d) : Selection d → Bool
  | .firstAction actions => actions.any fun k => (Spot.of v, k) ∈ found
  | .destination states => (List.finRange d).any (v · ≠ 0) && (List.finRange d).all fun s => v s = 0 || s ∈ states

theorem selects_iff {found} (h : Yields M found) (v selection) : M.Selects v selection ↔ selects found v selection := by
  cases selection
  · simp only [Mdp.Selects, selects, List.any_eq_true, decide_eq_true_eq, h v]
    exact ⟨fun ⟨π, g, m⟩ => ⟨_, m, π, g, rfl⟩, fun ⟨_, m, π, g, e⟩ => ⟨π, g, e ▸ m⟩⟩
  · simp [Mdp.Selects, selects, Decidable.imp_iff_not_or]

def check (M : Mdp d) (C : List (Choice d)) : Result Unit := do
  covered (!(M.actions M.start).isEmpty) "an MDP whose start has no action is not covered"
  covered ((counts M).foldl (· * ·) (d ^ 3) ≤ budget) "the MDP has too many policies to try"
  match yield M with
  | none => .error (.unconfirmed "the MDP has too many options to list")
  | some found =>
    let listed := C.map (Spot.of ·.vector)
    require (listed.Nodup && inside listed (found.map (·.1)) && inside (found.map (·.1)) listed && C.all fun o =>
      o.inA = selects found o.vector M.A && o.inB = M.B.elim (!o.inA) (selects found o.vector))
      "the listed options are not the MDP's"

theorem sound {C u} (h : check M C = .ok u) : M.Options C := by
  simp only [check, bind_ok, covered_ok] at h
  obtain ⟨_, acts, _, _, h⟩ := h
  split at h
  · cases h
  rename_i found e
  have yields := yield_sound (by simpa using acts) e
  simp only [require_ok, Bool.and_eq_true, decide_eq_true_eq, inside_iff, List.all_eq_true, List.forall_mem_map] at h
  obtain ⟨⟨⟨distinct, given⟩, complete⟩, sides⟩ := h
  refine ⟨List.pairwise_map.2 ((List.pairwise_map.1 distinct).imp fun ne e => ne (congrArg _ e)),
    fun v => ⟨fun listed => ?_, fun ⟨π, gives⟩ => ?_⟩, fun o ho => ?_⟩
  · obtain ⟨o, ho, rfl⟩ := List.mem_map.1 listed
    obtain ⟨⟨_, k⟩, mem, rfl⟩ := List.mem_map.1 (given o ho)
    exact ((yields _ k).1 mem).imp fun _ => And.left
  · simpa [of_inj] using complete _ ((yields v _).2 ⟨π, gives, rfl⟩)
  · refine ⟨by rw [selects_iff yields, (sides o ho).1], ?_⟩
    rw [(sides o ho).2]
    cases M.B <;> simp [selects_iff yields]

/-- The problem's own list is the only one that `Problem.Options` allows. -/
def options (P : Problem d f) : Result Unit :=
  match P.mdp with
  | none => .ok ()
  | some M => do
    covered (!P.options.isEmpty) "an MDP whose options are not listed is not covered"
    check M P.options

theorem options_sound {P : Problem d f} {u} (h : options P = .ok u) (C) : P.Options C ↔ C = P.options := by
  unfold options at h
  split at h
  · simp [Problem.Options, *]
  rename_i M e
  obtain ⟨_, listed, h⟩ := bind_ok.1 h
  have listed : P.options ≠ [] := by simpa using listed
  simp only [Problem.Options, e, listed, and_false, if_false, Option.mem_def, Option.some.injEq, forall_eq']
  exact ⟨And.right, fun e => ⟨e ▸ sound h, e⟩⟩

end ExactRetarget.Checker.Markov
