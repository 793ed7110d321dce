import Checker.Packing
import Checker.Tally

/-! # `orbit`: its count bounds the tendency, and a packing bounds the degree -/

namespace ExactRetarget.Checker

open Spec

variable {d f : Nat}

def Orbit.listed (P : Problem d f) (e : Orbit P) : Result (List Bound) := do
  let v := Spot.point e.values
  require (inRanges P v) "a free parameter is out of its range"
  let test ← candidates P
  let c ← census P test v e.point
  let (X, Y) := (c.side .A, c.side .B)
  let (b, a, ties) := (howMany P Y, howMany P X, howMany P (c.side .tie))
  require ((b, a, ties) = (e.forB, e.forA, e.ties)) s!"the count is {b} for B, {a} for A and {ties} ties"
  require (X ≠ [] ∧ 0 < a) "A wins nowhere on this orbit"
  let ratio := Bound.tendencyAtMost (b / a)
  match e.packing with
  | none => .ok [ratio]
  | some packing => do
    packing.check X Y
    .ok [ratio, .degreeAtMost packing.n]

theorem Orbit.listed_sound (P : Problem d f) (e : Orbit P) : Sound P (Orbit.listed P e) := by
  intro bounds h bound listed K _ _ laws unseen
  simp only [Orbit.listed, bind_ok, require_ok, decide_eq_true_eq] at h
  obtain ⟨_, ranges, test, tests, c, counted, _, _, _, ⟨some, positive⟩, h⟩ := h
  have lists {start} := census_lists (start := start) laws unseen tests counted
  have mem := setting_mem (K := K) ranges unseen
  obtain ⟨p, hp⟩ := List.exists_mem_of_ne_nil _ some
  have self : e.point ∈ c.orbit := (census_orbit counted _).2 ⟨.one, .one, by simp⟩
  obtain ⟨on, ⟨inΘ, -⟩, -⟩ := ((lists self).mem _ p).1 hp
  have lists := lists on
  have ratio : (P.settings K P.options unseen).TendencyAtMost (howMany P (c.side .B) / howMany P (c.side .A)) := by
    intro m greater tends
    obtain ⟨a, b, ha, hb, enough⟩ := tends _ mem _ inΘ
    rw [count_unique ha (lists.count _), count_unique hb (lists.count _)] at enough
    exact Rat.not_le.2 ((Rat.div_lt_iff (Rat.natCast_pos.2 positive)).1 greater) enough
  split at h
  · cases h; exact List.mem_singleton.1 listed ▸ ratio
  rename_i packing _
  obtain ⟨_, packed, h⟩ := bind_ok.1 h
  cases h
  simp only [List.mem_cons, List.not_mem_nil, or_false] at listed
  rcases listed with rfl | rfl
  · exact ratio
  intro more
  obtain ⟨φ, inG, retargets⟩ := more _ mem _ inΘ
  have each (q) (hq : q ∈ c.side .A) := retargets _ ((lists.mem _ q).1 hq).2.1 ((lists.mem _ q).1 hq).2.2
  refine Nat.not_succ_le_self _ (Packing.sound packed (lists.distinct _) φ inG (fun i => ?_) fun i j ne => ?_)
  · refine inside_iff.2 (List.forall_mem_map.2 fun q hq => (lists.mem _ _).2 ?_)
    obtain ⟨on, ⟨-, χ, hχ, e⟩, -⟩ := (lists.mem _ q).1 hq
    rw [← act_stands]
    exact ⟨lists.closed q on _ (inG i), ⟨(each q hq i).2.1, (φ i).comp χ, InGroup.comp (inG i) hχ, congrArg (φ i).act e⟩, (each q hq i).1⟩
  · refine apart_iff.2 (List.forall_mem_map.2 fun q hq shared => ?_)
    obtain ⟨r, hr, e⟩ := List.mem_map.1 shared
    obtain ⟨-, orbit, wins⟩ := (lists.mem _ r).1 hr
    exact (each q hq i).2.2 j _ ne.symm orbit wins (by rw [act_stands, act_stands, e])

/-- `none` if the orbit cannot be counted by its classes. -/
def Orbit.tallied (P : Problem d f) (e : Orbit P) : Option (Result (List Bound)) := do
  let v := Spot.point e.values
  let winners ← Tally.classes P (← (candidate P).toOption) v e.point
  let (b, a, ties) := (Tally.sideOf winners .B, Tally.sideOf winners .A, Tally.sideOf winners .tie)
  some do
    require ((b, a, ties) = (e.forB, e.forA, e.ties)) s!"the count is {b} for B, {a} for A and {ties} ties"
    require (inRanges P v && 0 < a) "A wins nowhere on this orbit, or a free parameter is out of its range"
    .ok [.tendencyAtMost (b / a)]

theorem Orbit.tallied_sound {P : Problem d f} {e : Orbit P} {result} (h : e.tallied P = some result) : Sound P result := by
  simp only [tallied, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq] at h
  obtain ⟨test, tests, winners, found, rfl⟩ := h
  replace tests : candidate P = .ok test := by cases e : candidate P <;> rw [e] at tests <;> cases tests; rfl
  intro bounds h
  simp only [bind_ok, require_ok, Bool.and_eq_true, decide_eq_true_eq] at h
  obtain ⟨_, -, _, ⟨ranges, positive⟩, ⟨⟩⟩ := h
  refine List.forall_mem_singleton.2 fun K _ _ laws unseen m greater tends => ?_
  have counts := Tally.classes_count laws unseen tests ranges found
  obtain ⟨X, -, size, members⟩ := counts .A
  obtain ⟨η, listed⟩ := List.exists_mem_of_length_pos (size ▸ positive)
  obtain ⟨inΘ, φ, inG, rfl⟩ := ((members η).1 listed).1
  obtain ⟨a, b, ha, hb, enough⟩ := tends _ (setting_mem ranges unseen) _ inΘ
  rw [count_act rfl inG] at ha hb
  rw [count_unique ha (counts _), count_unique hb (counts _)] at enough
  exact Rat.not_le.2 ((Rat.div_lt_iff (Rat.natCast_pos.2 positive)).1 greater) enough

def Orbit.check (P : Problem d f) (e : Orbit P) : Result (List Bound) :=
  match if e.packing.isNone && P.generators.isNone && 120 < Tally.arrangements e.point.toList then e.tallied P else none with
  | some result => result
  | none => e.listed P

theorem Orbit.sound (P : Problem d f) (e : Orbit P) : Sound P (Orbit.check P e) := by
  unfold check; split
  · exact tallied_sound (Option.ite_none_right_eq_some.1 ‹_›).2
  · exact listed_sound P e

end ExactRetarget.Checker
