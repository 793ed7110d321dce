import Checker.Cover
import Checker.Tally

/-! # `cover` with no families, on a finite space that is too large to list: each orbit is counted by its classes -/

namespace ExactRetarget.Checker.Counts

open Spec Tally

variable {d f : Nat}

/-- Each choice of n values, in one order. -/
def multisets : List Rat → Nat → List (List Rat)
  | [], n => if n = 0 then [[]] else []
  | x :: rest, n => (List.range (n + 1)).flatMap fun k => (multisets rest (n - k)).map (List.replicate k x ++ ·)

theorem multisets_complete {values xs : List Rat} (h : ∀ x ∈ xs, x ∈ values) : ∃ ys ∈ multisets values xs.length, xs.Perm ys := by
  induction values generalizing xs with
  | nil => cases xs; exact ⟨[], by simp [multisets], .nil⟩; cases h _ List.mem_cons_self
  | cons x rest ih =>
    have parts := List.filter_append_perm (· == x) xs
    obtain ⟨ys, m, same⟩ := ih (xs := xs.filter fun y => !(y == x)) fun y m => by
      simp only [List.mem_filter, Bool.not_eq_true', beq_eq_false_iff_ne] at m
      exact (List.mem_cons.1 (h y m.1)).resolve_left m.2
    rw [List.filter_beq] at parts
    have size := parts.length_eq
    rw [List.length_append, List.length_replicate] at size
    exact ⟨_, List.mem_flatMap.2 ⟨xs.count x, List.mem_range.2 (by omega), List.mem_map_of_mem (by rwa [← size, Nat.add_sub_cancel_left])⟩,
      parts.symm.trans (same.append_left _)⟩

def ofValues (xs : List Rat) : Spot d := .of fun i => xs.getD i 0

/-- A point of each orbit under S_d, if there are many points and few orbits. -/
def representatives : Candidates d → Option (List (Spot d))
  | .orbit seed => if 120 < arrangements (List.ofFn seed) then some [.of seed] else none
  | .grid values =>
    if 2000 < values.length ^ d ∧ arrangements (List.replicate d 0 ++ List.replicate (values.length - 1) 1) * d ≤ budget
    then some ((multisets values d).map ofValues) else none
  | _ => none

def bound (e : Option Rat) : Bound := e.elim .neverA .tendencyAtLeast

/-- Whether every orbit has the tendency n, if they can all be counted so. -/
def verdict (P : Problem d f) (n : Option Rat) : Option Bool := do
  let test ← if f = 0 then (representatives P.space.candidates).bind fun _ => (candidate P).toOption else none
  let counted ← (← representatives P.space.candidates).mapM (classes P test fun _ => 0)
  some (counted.all fun winners => n.elim (sideOf winners .A = 0) fun n => n * sideOf winners .A ≤ sideOf winners .B)

theorem verdict_sound {P : Problem d f} {n} (h : verdict P n = some true) : Shown P (bound n) := by
  unfold verdict at h
  by_cases fixed : f = 0
  case neg => simp [fixed] at h
  subst fixed
  simp only [if_true, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq, List.all_eq_true] at h
  obtain ⟨test, ⟨_, -, tests⟩, all, listed, counted, found, met⟩ := h
  replace tests : candidate P = .ok test := by cases e : candidate P <;> rw [e] at tests <;> cases tests; rfl
  have each (p) (m : p ∈ all) : ∃ winners ∈ counted, classes P test (fun _ => 0) p = some winners := by
    clear listed met
    induction all generalizing counted with
    | nil => cases m
    | cons q rest ih =>
      simp only [List.mapM_cons, Option.bind_eq_bind, Option.bind_eq_some_iff] at found
      obtain ⟨_, a, _, b, ⟨⟩⟩ := found
      exact (List.mem_cons.1 m).elim (fun e => ⟨_, List.mem_cons_self, e ▸ a⟩) fun m => (ih _ b m).imp fun _ => .imp_left (List.mem_cons_of_mem _)
  intro K _ _ laws unseen
  have key (S) (hS : P.settings K P.options unseen S) (θ) (inΘ : S.Θ θ) :
      S.Orbit θ θ ∧ ∃ winners ∈ counted, ∀ w, S.Count θ w (sideOf winners w) := by
    obtain ⟨v, -, rfl⟩ := hS
    obtain rfl : v = Point.embed fun _ => 0 := funext (·.elim0)
    obtain ⟨p, m, φ, rfl⟩ : ∃ p ∈ all, ∃ φ : Perm d, θ = φ.act (atom p) := by
      have inΘ := inΘ.2
      cases e : P.space.candidates <;> simp only [e, representatives, Option.ite_none_right_eq_some, Option.some.injEq, reduceCtorEq] at listed inΘ
      case orbit => obtain ⟨φ, -, rfl⟩ := inΘ; exact ⟨_, listed.2 ▸ List.mem_cons_self, φ, by simp [atom]⟩
      obtain ⟨x, over, rfl⟩ := inΘ
      obtain ⟨ys, m, same⟩ := multisets_complete (xs := (Spot.of x).toList) (by simpa [toList_point] using over)
      have size : ys.length = d := by simpa using same.length_eq.symm
      obtain ⟨φ, e⟩ := (perm_iff (p := .of x) (q := ofValues ys)).1
        (same.trans (.of_eq (List.ext_getElem (by simp [size]) fun i small _ => by simp [ofValues, Spot.of, small])))
      exact ⟨_, listed.2 ▸ List.mem_map_of_mem (by simpa using m), φ, by rw [act_atom, ← e]; simp [atom]⟩
    obtain ⟨winners, m, found⟩ := each p m
    have full : P.generators = none := by
      simp only [classes, Option.ite_none_right_eq_some, Bool.and_eq_true, Option.isNone_iff_eq_none] at found
      exact found.1.1.1
    exact ⟨⟨inΘ, .one, .one, rfl⟩, winners, m, fun w =>
      (count_act rfl (full ▸ .full)).2 (classes_count laws unseen tests (by simp [inRanges]) found w)⟩
  cases n <;> intro S hS θ inΘ <;> obtain ⟨self, winners, m, counts⟩ := key S hS θ inΘ
  · obtain ⟨X, -, size, members⟩ := counts .A
    obtain rfl := List.length_eq_zero_iff.1 (size.trans (of_decide_eq_true (met winners m)))
    exact fun wins => List.not_mem_nil ((members θ).2 ⟨self, wins⟩)
  · exact ⟨_, _, counts .A, counts .B, of_decide_eq_true (met winners m)⟩

def check (P : Problem d f) (e : Cover P) : Result (List Bound) :=
  match if e.families.isEmpty && P.generators.isNone then verdict P e.n else none with
  | some true => .ok [bound e.n]
  | some false => .error (.refused "an orbit is not met")
  | none => Cover.onOrbits P e

theorem sound (P : Problem d f) (e : Cover P) : Sound P (check P e) := by
  unfold check; split
  · rintro _ ⟨⟩; exact List.forall_mem_singleton.2 (verdict_sound (Option.ite_none_right_eq_some.1 ‹_›).2)
  · nofun
  · exact Cover.onOrbits_sound P e

end ExactRetarget.Checker.Counts
