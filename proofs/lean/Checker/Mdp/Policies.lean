import Std.Data.HashSet
import Checker.Mdp.Visits

/-! # Every policy that begins with one action, by a search that makes choices only where the policy gets to -/

namespace ExactRetarget.Checker.Markov

open Spec Std

variable {K : Type} [OrderedField K] {d f n : Nat} {M : Mdp d f} {v : Point K f} {start : Fin M.n} {x : Point K M.n}

theorem mapM_some {α β : Type} {g : α → Option β} {xs ys} (h : List.mapM g xs = some ys) :
    (∀ y ∈ ys, ∃ x ∈ xs, g x = some y) ∧ ∀ x ∈ xs, ∃ y ∈ ys, g x = some y := by
  induction xs generalizing ys with
  | nil => simp at h; simp [h]
  | cons a rest ih =>
    simp only [List.mapM_cons, Option.bind_eq_bind, Option.bind_eq_some_iff] at h
    obtain ⟨b, hb, bs, hbs, h⟩ := h
    cases h
    exact ⟨List.forall_mem_cons.2 ⟨⟨a, by simp, hb⟩, fun y m => ((ih hbs).1 y m).imp fun _ => .imp_left (.tail _)⟩,
      List.forall_mem_cons.2 ⟨⟨b, by simp, hb⟩, fun y m => ((ih hbs).2 y m).imp fun _ => .imp_left (.tail _)⟩⟩

/-- A state with no action has the one number 0. -/
def numbers (M : Mdp d f) (s : Fin M.n) : List Nat := List.range (max 1 (M.actions s).length)

theorem legal_of_mem {s k} (h : k ∈ numbers M s) : Legal M s k := by
  have := List.mem_range.1 h
  simp only [Legal, ← List.length_eq_zero_iff]; omega

/-- The action that is taken is the one numbered k. -/
def Takes (M : Mdp d f) (s : Fin M.n) (k taken : Nat) : Prop := M.actions s = [] ∨ taken = k

theorem Takes.move {s k taken} (h : Takes M s k taken) : M.move s k = M.move s taken := by
  rcases h with h | h <;> simp [Mdp.move, h]

theorem Legal.takes {s taken} (h : Legal M s taken) : ∃ k ∈ numbers M s, Takes M s k taken :=
  h.elim (fun e => ⟨0, List.mem_range.2 (by omega), .inl e⟩) fun _ => ⟨taken, List.mem_range.2 (by omega), .inr rfl⟩

/-- Of actions with the same successors, the first. -/
def moves (M : Mdp d f) (s : Fin M.n) : List Nat :=
  (numbers M s).filter fun k => !(List.range k).any fun j => same (M.move s j) (M.move s k)

theorem moves_complete {s taken} (h : Legal M s taken) : ∃ k ∈ moves M s, M.move s k = M.move s taken := by
  obtain ⟨k, m, takes⟩ := h.takes
  rw [← takes.move]
  clear takes
  induction k using Nat.strongRecOn with | _ k ih =>
  by_cases first : ∃ j < k, M.move s j = M.move s k
  · obtain ⟨j, lt, e⟩ := first
    exact e ▸ ih j lt (List.mem_range.2 (Nat.lt_trans lt (List.mem_range.1 m)))
  · exact ⟨k, List.mem_filter.2 ⟨m, by simpa using first⟩, rfl⟩

def support (p : Point Rat n) : List (Fin n) := (List.finRange n).filter (p · != 0)

@[simp] theorem mem_support {p : Point Rat n} {s} : s ∈ support p ↔ p s ≠ 0 := by simp [support]

/-- Each entry of the stack is a plan so far, and the states that it still has to visit. -/
def grow (table : Vector (List (Nat × List (Fin n))) n) : Nat → List (Plan n × List (Fin n)) → List (Plan n) → Option (List (Plan n))
  | _, [], done => some done
  | 0, _, _ => none
  | fuel + 1, (p, pending) :: stack, done => match pending.dropWhile (· ∈ p.states) with
    | [] => grow table fuel stack (p :: done)
    | s :: rest => grow table fuel (table[s].map (fun m => (⟨p.action.set s m.1, s :: p.states⟩, m.2 ++ rest)) ++ stack) done

def Agrees (M : Mdp d f) (p : Plan M.n) (a : Decision M.n) : Prop := ∀ s ∈ p.states, M.move s (p.decision s) = M.move s (a s)

theorem grow_complete {table fuel stack done all} {a : Decision M.n} (h : grow table fuel stack done = some all)
    (full : ∀ s : Fin M.n, ∃ m ∈ table[s], M.move s m.1 = M.move s (a s))
    (one : (∃ e ∈ stack, Agrees M e.1 a) ∨ ∃ p ∈ done, Agrees M p a) : ∃ p ∈ all, Agrees M p a := by
  fun_induction grow table fuel stack done with
  | case1 => cases h; simpa using one
  | case2 => cases h
  | case3 _ p _ _ _ _ ih =>
    refine ih h ?_
    rcases one with ⟨e, m, agrees⟩ | ⟨q, m, agrees⟩
    · rcases List.mem_cons.1 m with rfl | m
      · exact .inr ⟨p, by simp, agrees⟩
      · exact .inl ⟨e, m, agrees⟩
    · exact .inr ⟨q, .tail _ m, agrees⟩
  | case4 _ p _ _ _ s _ _ ih =>
    refine ih h (one.imp_left fun ⟨e, m, agrees⟩ => ?_)
    rcases List.mem_cons.1 m with rfl | m
    · obtain ⟨k, m, e⟩ := full s
      refine ⟨_, List.mem_append_left _ (List.mem_map_of_mem m), fun u mu => ?_⟩
      by_cases same : s = u
      · simpa [Plan.decision, ← same] using e
      · simpa [Plan.decision, Vector.getElem_set, Fin.val_inj, same] using agrees u (by simpa [Ne.symm same] using mu)
    · exact ⟨e, List.mem_append_right _ m, agrees⟩

def Plan.closed (M : Mdp d f) (start : Fin M.n) (p : Plan M.n) : Bool :=
  (∀ s, Legal M s (p.decision s)) && start ∈ p.states && p.states.all fun s => (support (M.move s (p.decision s))).all (· ∈ p.states)

theorem Plan.closed_iff {p : Plan M.n} :
    p.closed M start ↔ (∀ s, Legal M s (p.decision s)) ∧ Confined M start p.decision (· ∈ p.states) := by
  simp [Plan.closed, Confined, and_assoc]

def plans (M : Mdp d f) (fuel : Nat) (start : Fin M.n) (k : Nat) : Option (List (Plan M.n)) :=
  let table := Vector.ofFn fun s => (moves M s).map fun k => (k, support (M.move s k))
  (grow table fuel [(⟨(Vector.replicate _ 0).set start k, [start]⟩, support (M.move start k))] []).filter
    (·.all fun p => p.closed M start && p.decision start = k)

theorem plans_legal {fuel k all p} (h : plans M fuel start k = some all) (m : p ∈ all) : p.closed M start ∧ p.decision start = k := by
  simpa using List.all_eq_true.1 (Option.filter_eq_some_iff.1 h).2 p m

/-- Any policy with this first action has the visits of one of the plans. -/
theorem plans_complete (proper : Proper M v) (steady : stationary M) {fuel k all π} (h : plans M fuel start k = some all)
    (visits : M.Visits v start π x) (takes : Takes M start k (π 0 start)) : ∃ p ∈ all, Steady M v start p.decision x := by
  obtain ⟨p, m, agrees⟩ := grow_complete (a := π 0) (Option.filter_eq_some_iff.1 h).1
    (fun s => let ⟨k, m, e⟩ := moves_complete (visits.1 0 s); ⟨(k, _), by simpa using ⟨k, m, rfl, rfl⟩, e⟩)
    (.inl ⟨_, List.mem_singleton.2 rfl, by simpa [Agrees, Plan.decision] using takes.move⟩)
  obtain ⟨legal, c⟩ := Plan.closed_iff.1 (plans_legal h m).1
  exact ⟨p, m, (steady_of_visits steady visits).congr proper (R := (· ∈ p.states))
    ⟨c.1, fun s ms => agrees s ms ▸ c.2 s ms⟩ legal fun s ms => (agrees s ms).symm⟩

/-! ## Final states -/

def decisions (M : Mdp d f) : List (Fin M.n) → List (Decision M.n)
  | [] => [fun _ => 0]
  | s :: rest => let here := moves M s; (decisions M rest).flatMap fun a => here.map fun k u => if u = s then k else a u

theorem decisions_legal {states a} (h : a ∈ decisions M states) (s) : Legal M s (a s) := by
  induction states generalizing a with
  | nil => exact List.mem_singleton.1 h ▸ legal_zero s
  | cons u _ ih =>
    simp only [decisions, List.mem_flatMap, List.mem_map] at h
    obtain ⟨b, hb, k, hk, rfl⟩ := h
    dsimp only; split
    · subst s; exact legal_of_mem (List.mem_filter.1 hk).1
    · exact ih hb

theorem decisions_complete {a : Decision M.n} (legal : ∀ s, Legal M s (a s)) (states) :
    ∃ b ∈ decisions M states, ∀ s ∈ states, M.move s (b s) = M.move s (a s) := by
  induction states with
  | nil => exact ⟨_, List.mem_singleton.2 rfl, nofun⟩
  | cons u _ ih =>
    obtain ⟨b, hb, agrees⟩ := ih
    obtain ⟨k, hk, e⟩ := moves_complete (legal u)
    refine ⟨_, List.mem_flatMap.2 ⟨b, hb, List.mem_map_of_mem hk⟩, fun s m => ?_⟩
    split
    · subst s; exact e
    · exact agrees s ((List.mem_cons.1 m).resolve_left ‹_›)

def once {α : Type} [BEq α] [Hashable α] (xs : List α) : List α := (HashSet.ofList xs).toList

@[simp] theorem mem_once {α : Type} [BEq α] [LawfulBEq α] [Hashable α] {xs : List α} {a} : a ∈ once xs ↔ a ∈ xs := by simp [once]

theorem once_nodup {α : Type} [BEq α] [LawfulBEq α] [Hashable α] (xs : List α) : (once xs).Nodup :=
  (HashSet.distinct_toList).imp (by simp)

/-- The distributions at step t + 1. -/
def finals (M : Mdp d f) (start : Fin M.n) (k : Nat) : Nat → Option (List (Spot M.n))
  | 0 => some [.of (M.move start k)]
  | t + 1 => (finals M start k t).bind fun earlier =>
    if (earlier.map fun p => (support p.point).foldl (fun size s => size * (moves M s).length) (M.n * M.n)).sum ≤ 25 * budget then
      some (once (earlier.flatMap fun p => (decisions M (support p.point)).map fun a => Spot.of (flow (matrix M a) p.point)))
    else none

theorem state_congr {π ρ : Policy M.n} (t : Nat) (h : ∀ u < t, π u = ρ u) : M.state start π t = M.state start ρ t := by
  induction t with
  | zero => rfl
  | succ t ih => simp only [Mdp.state, ih fun u _ => h u (by omega), h t (by omega)]

theorem mem_finals {k t found} (legal : Legal M start k) (h : finals M start k t = some found) (p) : p ∈ found ↔
    ∃ π : Policy M.n, (∀ u s, Legal M s (π u s)) ∧ p = Spot.of (M.state start π (t + 1)) ∧ Takes M start k (π 0 start) := by
  have step (π : Policy M.n) (t) : M.state start π (t + 1) = push (matrix M (π t)) (M.state start π t) := rfl
  induction t generalizing found p with
  | zero =>
    cases h
    have first (π : Policy M.n) : M.state start π (0 + 1) = M.move start (π 0 start) := funext fun next => total_unit start _
    simp only [List.mem_singleton, first]
    exact ⟨fun e => ⟨fun _ s => if s = start then k else 0, fun _ s => by dsimp only; split; exact ‹s = _› ▸ legal; exact legal_zero s,
      by simpa using e, .inr (if_pos rfl)⟩, fun ⟨π, _, e, takes⟩ => takes.move ▸ e⟩
  | succ t ih =>
    simp only [finals, Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq] at h
    obtain ⟨earlier, h, _, rfl⟩ := h
    simp only [mem_once, List.mem_flatMap, List.mem_map, flow_push]
    constructor
    · rintro ⟨q, hq, a, ha, rfl⟩
      obtain ⟨π, valid, rfl, first⟩ := (ih h q).1 hq
      refine ⟨fun u => if u = t + 1 then a else π u, fun u => ?_, ?_, by simpa using first⟩
      · dsimp only; split; exact decisions_legal ha; exact valid u
      · rw [step _ (t + 1), state_congr (ρ := π) (π := fun u => if u = t + 1 then a else π u) (t + 1)
          fun u _ => if_neg (by omega)]
        simp
    · rintro ⟨π, valid, rfl, first⟩
      obtain ⟨b, hb, same⟩ := decisions_complete (valid (t + 1)) (support (M.state start π (t + 1)))
      refine ⟨_, (ih h _).2 ⟨π, valid, rfl, first⟩, b, by simpa using hb, congrArg _ (funext fun next => total_congr fun s => ?_)⟩
      by_cases zero : M.state start π (t + 1) s = 0
      · simp [zero]
      · simp [matrix, same s (mem_support.2 zero)]

/-! ## All the visits -/

def yield (M : Mdp d f) (γ : Rat) (fuel : Nat) (start : Fin M.n) (k : Nat) : Option (List (Spot M.n)) :=
  match M.criterion with
  | .finalState 0 => none
  | .finalState (t + 1) => if t < 10000 then finals M start k t else none
  | _ => (plans M fuel start k).bind (·.mapM (visits M γ start))

theorem mem_yield (proper : Proper M v) {γ fuel k found} (rate : Rate M v γ) (legal : Legal M start k)
    (h : yield M γ fuel start k = some found) (x) :
    (∃ π, M.Visits v start π x ∧ Takes M start k (π 0 start)) ↔ ∃ p ∈ found, x = p.point.embed := by
  unfold yield at h
  split at h
  · cases h
  · rename_i t e
    simp only [mem_finals legal (Option.ite_none_right_eq_some.1 h).2, Mdp.Visits, e]
    exact ⟨fun ⟨π, ⟨valid, e⟩, takes⟩ => ⟨_, ⟨π, valid, rfl, takes⟩, by simpa using e⟩,
      fun ⟨_, ⟨π, valid, e, takes⟩, e'⟩ => ⟨π, ⟨valid, by simpa [e] using e'⟩, takes⟩⟩
  rename_i zero later
  obtain ⟨all, listed, solved⟩ := Option.bind_eq_some_iff.1 h
  have sound {p q} (m : p ∈ all) := visits_sound (found := q) (start := start) proper.rows rate (Plan.closed_iff.1 (plans_legal listed m).1).1
  constructor
  · intro ⟨π, visits, takes⟩
    have steady : stationary M := by
      cases e : M.criterion <;> simp only [stationary, e] <;> try rfl
      rename_i horizon; cases horizon; exact (zero e).elim; exact (later _ e).elim
    obtain ⟨p, m, h⟩ := plans_complete proper steady listed visits takes
    obtain ⟨q, mq, e⟩ := (mapM_some solved).2 p m
    exact ⟨q, mq, h.unique proper (sound m e)⟩
  · rintro ⟨q, mq, rfl⟩
    obtain ⟨p, m, e⟩ := (mapM_some solved).1 q mq
    exact ⟨_, sound m e, .inr (plans_legal listed m).2⟩

end ExactRetarget.Checker.Markov
