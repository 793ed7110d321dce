import Checker.Points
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
    let winners := (all.toList.filter (member P test v)).map fun q => (q, winnerAt P v q)
    if winners.all (·.2.isSome) then .ok ⟨all.toList, winners⟩
    else .error (.unconfirmed "a winner is not settled: by a log, a root, a tie under exp, a large bandit or an unseen point")

/-- The list is the part of θ's orbit where this side wins. -/
structure Lists (S : Setting K d) (θ : Parameter K d) (w : Winner) (points : List (Spot d)) : Prop where
  distinct : points.Nodup
  members : ∀ η, S.Orbit θ η ∧ S.Wins w η ↔ ∃ q ∈ points, η = atom q

theorem Lists.mem {S : Setting K d} {θ w points} (h : Lists S θ w points) (q : Spot d) :
    q ∈ points ↔ S.Orbit θ (atom q) ∧ S.Wins w (atom q) := by simp [h.members, atom_inj]

theorem Lists.count {S : Setting K d} {θ w points} (h : Lists S θ w points) : S.Count θ w points.length :=
  ⟨points.map atom, nodup_map (fun _ _ => atom_inj.1) h.distinct, by simp, fun η => by simp [h.members, eq_comm]⟩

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
theorem census_lists (laws : P.rule.usesExp → ExpLaws K) (unseen) {test p c} (tests : candidate P = .ok test)
    (h : census P test v p = .ok c) {start} (on : start ∈ c.orbit) (w) :
    Lists (setting P unseen (v.embed : Point K f)) (atom start) w (c.side w) := by
  have orbit := census_orbit h
  obtain ⟨ψ, hψ, rfl⟩ := (orbit _).1 on
  have reaches (η : Parameter K d) :
      (∃ φ, InGroup P.generators φ ∧ η = φ.act (atom (moved ψ p))) ↔ ∃ q ∈ c.orbit, η = atom q := by
    constructor
    · rintro ⟨φ, hφ, rfl⟩
      exact ⟨_, (orbit _).2 ⟨_, hφ.comp hψ, rfl⟩, by rw [act_atom, moved_comp]⟩
    · rintro ⟨q, hq, rfl⟩
      obtain ⟨φ, hφ, rfl⟩ := (orbit _).1 hq
      exact ⟨_, hφ.comp hψ.inv, by simp only [← act_atom, Perm.comp_act, Perm.inv_act]⟩
  unfold census at h
  split at h
  · cases h
  rename_i all _
  dsimp only at h; split at h <;> cases h
  rename_i settled
  have wins (q) (hq : q ∈ all.toList) (inside : member P test v q) :
      (setting P unseen (v.embed : Point K f)).Wins w (atom q) ↔ winnerAt P v q = some w := by
    obtain ⟨found, e⟩ := Option.isSome_iff_exists.1
      (List.all_eq_true.1 settled _ (List.mem_map.2 ⟨q, List.mem_filter.2 ⟨hq, inside⟩, rfl⟩))
    replace e : winnerAt P v q = some found := e
    simp [setting, wins_iff laws (p := q) e, e, eq_comm]
  have side : Census.side ⟨all.toList, (all.toList.filter (member P test v)).map fun q => (q, winnerAt P v q)⟩ w =
      (all.toList.filter (member P test v)).filter (winnerAt P v · = some w) := by
    simp [Census.side, List.filter_map, Function.comp_def]
  rw [side]
  refine ⟨((all.distinct_toList.imp (by simp)).filter _).filter _, fun η => ?_⟩
  simp only [List.mem_filter, decide_eq_true_eq]
  constructor
  · intro ⟨⟨inside, reached⟩, won⟩
    obtain ⟨q, hq, rfl⟩ := (reaches η).1 reached
    have inside := (member_iff tests q).1 inside
    exact ⟨q, ⟨⟨hq, inside⟩, (wins q hq inside).1 won⟩, rfl⟩
  · rintro ⟨q, ⟨⟨hq, inside⟩, won⟩, rfl⟩
    exact ⟨⟨(member_iff tests q).2 inside, (reaches _).2 ⟨q, hq, rfl⟩⟩, (wins q hq inside).2 won⟩

def inRanges (P : Problem d f) (v : Point Rat f) : Bool :=
  (List.finRange f).all fun k => passes (fun _ => v k) (P.ranges k)

theorem setting_mem (h : inRanges P v) (unseen) : P.settings K P.options unseen (setting P unseen v.embed) :=
  ⟨v.embed, fun k => (passes_iff (fun _ => v k) _).2 (List.all_eq_true.1 h k (List.mem_finRange k)), rfl⟩

/-- φ·X. -/
def image (φ : Perm d) (X : List (Spot d)) : List (Spot d) := X.map (moved φ)

def inside (xs ys : List (Spot d)) : Bool := let set := Std.HashSet.ofList ys; xs.all (· ∈ set)

def apart (xs ys : List (Spot d)) : Bool := let set := Std.HashSet.ofList ys; xs.all (· ∉ set)

theorem inside_iff {xs ys : List (Spot d)} : inside xs ys ↔ ∀ x ∈ xs, x ∈ ys := by simp [inside]

theorem apart_iff {xs ys : List (Spot d)} : apart xs ys ↔ ∀ x ∈ xs, x ∉ ys := by simp [apart]

end ExactRetarget.Checker
