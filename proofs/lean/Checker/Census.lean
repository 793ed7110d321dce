import Checker.Mixtures
import Checker.Tendency

/-! # The points of one orbit at which each side wins -/

namespace ExactRetarget.Checker

open Spec

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f} {v : Point Rat f}

def require (condition : Bool) (why : String) : Result Unit := if condition then .ok () else .error (.refused why)

def covered (condition : Bool) (what : String) : Result Unit :=
  if condition then .ok () else .error (.unconfirmed what)

@[simp] theorem require_ok {c why u} : require c why = .ok u ↔ c := by cases c <;> simp [require]
@[simp] theorem covered_ok {c what u} : covered c what = .ok u ↔ c := by cases c <;> simp [covered]

theorem bind_ok {α β : Type} {x : Result α} {g : α → Result β} {b} :
    x >>= g = .ok b ↔ ∃ a, x = .ok a ∧ g a = .ok b := by cases x <;> simp [bind, Except.bind]

structure Census (d : Nat) where
  /-- The whole orbit, inside Θ or not. -/
  orbit : List (Spot d)
  /-- Its points in Θ, each with its winner. -/
  winners : List (Spot d × Option Winner)

def Census.side (c : Census d) (w : Winner) : List (Spot d) := (c.winners.filter (·.2 = some w)).map (·.1)

def census (P : Problem d f) (test : Test d) (v : Point Rat f) (p : Spot d) : Result (Census d) :=
  match orbitOf P.generators p with
  | none => .error (.unconfirmed "the orbit is too large to list")
  | some all =>
    let winners := (all.toList.filter (admits P test v)).map fun q => (q, winnerFor P v q)
    if winners.all (·.2.isSome) then .ok ⟨all.toList, winners⟩
    else .error (.unconfirmed "a winner is not settled: by a tie that is not evident, a large bandit or an unseen point")

/-- The spots of the census stand for the part of θ's orbit where each side wins. -/
structure Lists (P : Problem d f) (S : Setting K d) (θ : Parameter K d) (c : Census d) : Prop where
  distinct : ∀ w, (c.side w).Nodup
  mem : ∀ w q, q ∈ c.side w ↔ q ∈ c.orbit ∧ S.Orbit θ (stands P q) ∧ S.Wins w (stands P q)
  whole : ∀ η, S.Orbit θ η → ∃ q ∈ c.orbit, η = stands P q
  closed : ∀ q ∈ c.orbit, ∀ φ, InGroup P.generators φ → moved φ q ∈ c.orbit

theorem Lists.members {S : Setting K d} {θ c} (h : Lists P S θ c) (w η) :
    S.Orbit θ η ∧ S.Wins w η ↔ ∃ q ∈ c.side w, η = stands P q :=
  ⟨fun k => let ⟨q, m, e⟩ := h.whole η k.1; ⟨q, (h.mem w q).2 ⟨m, e ▸ k⟩, e⟩, fun ⟨q, m, e⟩ => e ▸ ((h.mem w q).1 m).2⟩

theorem Lists.count {S : Setting K d} {θ c} (h : Lists P S θ c) (w) : S.Count θ w (howMany P (c.side w)) :=
  let ⟨all, distinct, size, members⟩ := howMany_counts (K := K) (P := P) (h.distinct w)
  ⟨all, distinct, size, fun η => (members η).trans (h.members w η).symm⟩

def tuples (values : List Rat) : (n : Nat) → List (List Rat)
  | 0 => [[]]
  | n + 1 => (tuples values n).flatMap fun rest => values.map (· :: rest)

theorem mem_tuples {values xs : List Rat} (h : ∀ x ∈ xs, x ∈ values) : xs ∈ tuples values xs.length := by
  induction xs with
  | nil => simp [tuples]
  | cons x rest ih => exact List.mem_flatMap.2 ⟨rest, ih (by grind), List.mem_map.2 ⟨x, h x (by simp), rfl⟩⟩

/-- The candidates, or their codes, if they are few. -/
def listing (gens : Option (List (Perm d))) : Candidates d → Option (List (Spot d))
  | .grid values =>
    if values.length ^ d * d ≤ budget then some ((tuples values d).map fun xs => .of fun i => xs.getD i 0) else none
  | .points listed => some (listed.map .of)
  | .orbit seed => (orbitOf gens (.of seed)).map (·.toList)
  | .distribution atoms => (codes gens atoms).map (·.toList)
  | .reals => none

theorem listing_complete {all} (h : listing P.generators P.space.candidates = some all) {v : Point K f} {θ}
    (inΘ : P.space.Holds (InGroup P.generators) v θ) : ∃ p ∈ all, θ = stands P p := by
  have inΘ := inΘ.2
  cases e : P.space.candidates <;> simp only [e, listing, reduceCtorEq, stands, atomsOf, Option.elim] at h inΘ ⊢
  case grid values =>
    split at h <;> cases h
    obtain ⟨p, over, rfl⟩ := inΘ
    have := mem_tuples (values := values) (xs := List.ofFn p) (by simpa using over)
    exact ⟨_, List.mem_map.2 ⟨List.ofFn p, by simpa using this, rfl⟩, by simp [atom]⟩
  case points =>
    cases h
    obtain ⟨p, hp, rfl⟩ := inΘ
    exact ⟨_, List.mem_map.2 ⟨p, hp, rfl⟩, by simp [atom]⟩
  case orbit seed =>
    obtain ⟨set, found, rfl⟩ := Option.map_eq_some_iff.1 h
    obtain ⟨φ, hφ, rfl⟩ := inΘ
    exact ⟨_, Bag.mem_toList.2 ((mem_orbitOf found _).2 ⟨φ, hφ, rfl⟩), by rw [← act_atom]; simp [atom]⟩
  case distribution =>
    obtain ⟨set, found, rfl⟩ := Option.map_eq_some_iff.1 h
    exact (codes_complete found θ).1 (mixture_of (K := K) _ ▸ inΘ)

variable [Exp K]

/-- The member of `P.settings` with these values of the free parameters. -/
def setting (P : Problem d f) (unseen : Point K f → Parameter K d → Winner) (v : Point K f) : Setting K d where
  G := InGroup P.generators
  Θ := P.space.Holds (InGroup P.generators) v
  Wins w θ := P.rule.Wins P.options v θ w ∨ ((∀ w', ¬P.rule.Wins P.options v θ w') ∧ w = unseen v θ)

theorem census_orbit {test p c} (h : census P test v p = .ok c) (q) :
    q ∈ c.orbit ↔ ∃ φ, InGroup P.generators φ ∧ q = moved φ p := by
  unfold census at h
  split at h
  · cases h
  · dsimp only at h; split at h <;> cases h
    simpa using mem_orbitOf ‹_› q

/-- One census serves every point of its orbit. -/
theorem census_lists (laws : P.rule.usesExp → ExpLaws K) (unseen) {test p c} (tests : candidates P = .ok test)
    (h : census P test v p = .ok c) {start} (on : start ∈ c.orbit) :
    Lists P (setting P unseen (v.embed : Point K f)) (stands P start) c := by
  have orbit := census_orbit h
  have closed (q) (m : q ∈ c.orbit) (φ) (hφ : InGroup P.generators φ) : moved φ q ∈ c.orbit := by
    obtain ⟨ψ, hψ, rfl⟩ := (orbit _).1 m
    exact (orbit _).2 ⟨_, hφ.comp hψ, (moved_comp ..).symm⟩
  have reaches (q) (m : q ∈ c.orbit) : ∃ φ, InGroup P.generators φ ∧ (stands P q : Parameter K d) = φ.act (stands P start) := by
    obtain ⟨ψ, hψ, rfl⟩ := (orbit _).1 on
    obtain ⟨φ, hφ, rfl⟩ := (orbit _).1 m
    exact ⟨_, hφ.comp hψ.inv, by simp only [← act_stands, Perm.comp_act, Perm.inv_act]⟩
  suffices (∀ w, (c.side w).Nodup) ∧ ∀ w q, q ∈ c.side w ↔
      q ∈ c.orbit ∧ admits P test v q ∧ (setting P unseen (v.embed : Point K f)).Wins w (stands P q) from
    ⟨this.1, fun w q => (this.2 w q).trans (and_congr_right fun m => and_congr_left fun _ =>
      (admits_iff tests q).symm.trans (and_iff_left (reaches q m)).symm),
      fun η ⟨_, φ, hφ, e⟩ => ⟨_, closed _ on φ hφ, e.trans (act_stands ..)⟩, closed⟩
  unfold census at h
  split at h
  · cases h
  rename_i all _
  dsimp only at h; split at h <;> cases h
  rename_i settled
  have side (w) : Census.side ⟨all.toList, (all.toList.filter (admits P test v)).map fun q => (q, winnerFor P v q)⟩ w =
      (all.toList.filter (admits P test v)).filter (winnerFor P v · = some w) := by
    simp [Census.side, List.filter_map, Function.comp_def]
  simp only [side, List.mem_filter, decide_eq_true_eq, and_assoc]
  refine ⟨fun _ => (all.distinct.filter _).filter _, fun w q => and_congr_right fun hq => and_congr_right fun inside => ?_⟩
  obtain ⟨found, e⟩ := Option.isSome_iff_exists.1
    (List.all_eq_true.1 settled _ (List.mem_map.2 ⟨q, List.mem_filter.2 ⟨hq, inside⟩, rfl⟩))
  replace e : winnerFor P v q = some found := e
  simp [setting, winnerFor_iff laws (p := q) e, e, eq_comm]

def inRanges (P : Problem d f) (v : Point Rat f) : Bool :=
  (List.finRange f).all fun k => passes (fun _ => v k) (P.ranges k)

theorem setting_mem (h : inRanges P v) (unseen) : P.settings K P.options unseen (setting P unseen v.embed) :=
  ⟨v.embed, fun k => (passes_iff (fun _ => v k) _).2 (List.all_eq_true.1 h k (List.mem_finRange k)), rfl⟩

/-- φ·X. -/
def image (φ : Perm d) (X : List (Spot d)) : List (Spot d) := X.map (moved φ)

def inside (xs ys : List (Spot d)) : Bool := let set := Bag.ofList ys; xs.all (· ∈ set)

def apart (xs ys : List (Spot d)) : Bool := let set := Bag.ofList ys; xs.all (· ∉ set)

theorem inside_iff {xs ys : List (Spot d)} : inside xs ys ↔ ∀ x ∈ xs, x ∈ ys := by simp [inside]

theorem apart_iff {xs ys : List (Spot d)} : apart xs ys ↔ ∀ x ∈ xs, x ∉ ys := by simp [apart]

end ExactRetarget.Checker
