import Checker.Mdp.Policies

/-! # An MDP's options, and the condition that an action is optimal, from the list of all its policies -/

namespace ExactRetarget.Checker.Markov

open Spec Std

variable {K : Type} [OrderedField K] {d f n : Nat} {M : Mdp d f} {v : Point K f} {γ : Rat}

/-- The visits of some policy, with its start and its first action. -/
structure Row (n : Nat) where
  start : Fin n
  first : Nat
  visits : Spot n

def rows (M : Mdp d f) (γ : Rat) (fuel : Nat) (starts : List (Fin M.n)) : Option (List (Row M.n)) :=
  ((starts.flatMap fun s => (numbers M s).map (s, ·)).mapM fun e => (yield M γ fuel e.1 e.2).map (·.map (Row.mk e.1 e.2))).map
    List.flatten

structure Tabulates (M : Mdp d f) (v : Point K f) (starts : List (Fin M.n)) (all : List (Row M.n)) : Prop where
  sound : ∀ r ∈ all, r.start ∈ starts ∧ ∃ π, M.Visits v r.start π r.visits.point.embed ∧ Takes M r.start r.first (π 0 r.start)
  complete : ∀ s ∈ starts, ∀ π x, M.Visits v s π x → ∃ r ∈ all, r.start = s ∧ x = r.visits.point.embed ∧ Takes M s r.first (π 0 s)

theorem rows_sound (proper : Proper M v) (rate : Rate M v γ) {fuel starts all} (h : rows M γ fuel starts = some all) :
    Tabulates M v starts all := by
  obtain ⟨lists, found, rfl⟩ := Option.map_eq_some_iff.1 h
  obtain ⟨back, forth⟩ := mapM_some found
  simp only [List.mem_flatMap, List.mem_map, Option.map_eq_some_iff] at back forth
  refine ⟨fun r m => ?_, fun s ms π x visits => ?_⟩
  · obtain ⟨l, ml, m⟩ := List.mem_flatten.1 m
    obtain ⟨_, ⟨s, ms, k, mk, rfl⟩, found, e, rfl⟩ := back l ml
    obtain ⟨p, mp, rfl⟩ := List.mem_map.1 m
    exact ⟨ms, (mem_yield proper rate (legal_of_mem mk) e _).2 ⟨p, mp, rfl⟩⟩
  · obtain ⟨k, mk, takes⟩ := Legal.takes (visits.1 0 s)
    obtain ⟨_, ml, found, e, rfl⟩ := forth _ ⟨s, ms, k, mk, rfl⟩
    obtain ⟨p, mp, same⟩ := (mem_yield proper rate (legal_of_mem mk) e _).1 ⟨π, visits, takes⟩
    exact ⟨_, List.mem_flatten.2 ⟨_, ml, List.mem_map_of_mem mp⟩, rfl, same, takes⟩

def paid (M : Mdp d f) (x : Spot M.n) : Spot d := .of fun i => utility x.point (M.features · i)

theorem paid_eq (x : Spot M.n) : (fun i => dot (M.features · i) (x.point.embed : Point K M.n)) = (paid M x).point.embed := by
  funext i; simp [paid, dot_flow, Point.embed]

def optionOf (M : Mdp d f) (γ : Rat) (start : Fin M.n) (x : Spot M.n) : Spot d :=
  paid M <| match M.A, M.criterion with
  | .start _, .discounted _ => .of fun s => (1 - γ) / γ * (x.point s - unit start s)
  | _, _ => x

theorem optionOf_eq (rate : Rate M v γ) (start) (x : Spot M.n) : M.option v start x.point.embed = (optionOf M γ start x).point.embed := by
  rw [optionOf, ← paid_eq]
  funext i
  rw [Mdp.option]
  congr 1
  cases M.A <;> cases e : M.criterion <;> try rfl
  funext s; simp [rate _ e, Point.embed, embed_mul, embed_div, embed_sub]

/-- Where first actions are compared, there are some. -/
def chooses (M : Mdp d f) : Selection M.n → Bool
  | .firstAction _ => M.starts.all fun s => !(M.actions s).isEmpty
  | _ => true

def Row.picked (r : Row n) : Selection n → Bool
  | .firstAction actions => r.first ∈ actions
  | .destination states => let inside := support r.visits.point; !inside.isEmpty && inside.all (· ∈ states)
  | .start states => r.start ∈ states

theorem embed_eq_zero {q : Rat} : (embed q : K) = 0 ↔ q = 0 := by rw [← embed_zero, embed_inj]

theorem Row.picked_iff {r : Row M.n} {π : Policy M.n} {s} (acts : chooses M s) (m : r.start ∈ M.starts)
    (takes : Takes M r.start r.first (π 0 r.start)) : s.Picks r.start π (r.visits.point.embed : Point K M.n) ↔ r.picked s := by
  cases s <;> simp only [Selection.Picks, picked, decide_eq_true_eq]
  · rw [takes.resolve_left (by simpa using List.all_eq_true.1 acts _ m)]
  · simp [Point.embed, embed_eq_zero, List.eq_nil_iff_forall_not_mem]

def selected (table : List (Row n × Spot d)) (s : Option (Selection n)) : List (Spot d) :=
  (table.filter fun r => s.all r.1.picked).map (·.2)

theorem gives_iff {all} (h : Tabulates M v M.starts all) (rate : Rate M v γ) {s : Option _} (acts : s.all (chooses M)) (x) :
    M.Gives v s x ↔ ∃ p ∈ selected (all.map fun r => (r, optionOf M γ r.start r.visits)) s, x = p.point.embed := by
  have picks {r : Row M.n} {π : Policy M.n} (m : r.start ∈ M.starts) (takes : Takes M r.start r.first (π 0 r.start)) :
      (∀ t ∈ s, t.Picks r.start π (r.visits.point.embed : Point K M.n)) ↔ s.all r.picked := by
    cases s
    · simp
    · simpa using Row.picked_iff acts m takes
  simp only [selected, List.filter_map, List.map_map, List.mem_map, List.mem_filter, Function.comp]
  constructor
  · rintro ⟨start, m, π, y, visits, rfl, picked⟩
    obtain ⟨r, mr, rfl, rfl, takes⟩ := h.complete start m π y visits
    exact ⟨_, ⟨r, ⟨mr, (picks m takes).1 picked⟩, rfl⟩, optionOf_eq rate ..⟩
  · rintro ⟨_, ⟨r, ⟨mr, picked⟩, rfl⟩, rfl⟩
    obtain ⟨m, π, visits, takes⟩ := h.sound r mr
    exact ⟨_, m, π, _, visits, (optionOf_eq rate ..).symm, (picks m takes).2 picked⟩

def offer (o : Choice d) : Offer K d := ⟨o.vector.embed, o.inA, o.inB⟩

def derive (M : Mdp d f) (γ : Rat) (fuel : Nat) : Option (List (Spot d × Bool × Bool)) :=
  if chooses M M.A && M.B.all (chooses M) then (rows M γ fuel M.starts).map fun all =>
    let table := all.map fun r => (r, optionOf M γ r.start r.visits)
    let A := HashSet.ofList (selected table M.A)
    let B := HashSet.ofList (selected table M.B)
    (once (selected table none)).map fun p => (p, A.contains p, if M.B.isSome then B.contains p else !A.contains p)
  else none

theorem embed_point_inj {p q : Spot d} : (p.point.embed : Point K d) = q.point.embed ↔ p = q :=
  ⟨fun h => Spot.ext (Point.embed_inj.1 h), fun h => h ▸ rfl⟩

def entryOf (o : Choice d) : Spot d × Bool × Bool := (.of o.vector, o.inA, o.inB)

/-- The derived options, in any order. -/
theorem derive_sound (proper : Proper M v) (rate : Rate M v γ) {fuel found} (h : derive M γ fuel = some found) {C : List (Choice d)}
    (same : (C.map entryOf).Perm found) : M.Options v (C.map offer) := by
  simp only [derive, Option.ite_none_right_eq_some, Option.map_eq_some_iff, Bool.and_eq_true] at h
  obtain ⟨⟨actsA, actsB⟩, all, listed, rfl⟩ := h
  have gives {s} := gives_iff (s := s) (rows_sound proper rate listed) rate
  generalize all.map (fun r => (r, optionOf M γ r.start r.visits)) = table at same gives
  have vectors : ((C.map offer).map (·.vector)).Perm ((once (selected table none)).map fun p => (p.point.embed : Point K d)) := by
    simpa [Function.comp_def, offer, entryOf] using same.map fun e => (e.1.point.embed : Point K d)
  refine ⟨vectors.nodup_iff.2 (nodup_map (fun _ _ => embed_point_inj.1) (once_nodup _)), fun x => ?_, List.forall_mem_map.2 fun o m => ?_⟩
  · rw [vectors.mem_iff, gives (s := none) rfl]; simp [eq_comm]
  · obtain ⟨p, -, e⟩ := List.mem_map.1 (same.subset (List.mem_map_of_mem m))
    simp only [entryOf, Prod.mk.injEq] at e
    have vector : o.vector = p.point := by simp [e.1]
    simp only [offer, vector, gives (s := some M.A) actsA, gives actsB, ← e.2.1, ← e.2.2, embed_point_inj]
    split <;> simp

/-- Whether the first list is the second, which has no repeats, in another order. -/
def reorders {α : Type} [BEq α] [Hashable α] (xs ys : List α) : Bool :=
  let set := HashSet.ofList xs; xs.length = ys.length && ys.all set.contains

theorem reorders_perm {α : Type} [BEq α] [LawfulBEq α] [Hashable α] {xs ys : List α} (distinct : ys.Nodup) (h : reorders xs ys) :
    xs.Perm ys := by
  simp only [reorders, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, HashSet.contains_ofList, List.contains_iff_mem] at h
  induction ys generalizing xs with
  | nil => rw [List.eq_nil_of_length_eq_zero h.1]
  | cons y ys ih =>
    have m := h.2 y (by simp)
    obtain ⟨new, distinct⟩ := List.nodup_cons.1 distinct
    exact (List.perm_cons_erase m).trans (.cons _ (ih distinct ⟨by simp [List.length_erase_of_mem m, h.1],
      fun z mz => (List.mem_erase_of_ne fun (e : z = y) => new (e ▸ mz)).2 (h.2 z (.tail _ mz))⟩))

theorem derive_nodup {fuel found} (h : derive M γ fuel = some found) : found.Nodup := by
  simp only [derive, Option.ite_none_right_eq_some, Option.map_eq_some_iff] at h
  obtain ⟨-, _, -, rfl⟩ := h
  exact nodup_map (fun _ _ e => congrArg Prod.fst e) (once_nodup _)

/-! ## Optimal actions -/

theorem tot_append {m : Nat} (g : Fin (n + m) → K) : tot g = tot (fun i => g (i.castAdd m)) + tot fun i => g (i.natAdd n) := by
  simp only [tot, List.ofFn_add]
  have := sum_joined (List.ofFn fun i => g (i.castAdd m)) (List.ofFn fun i => g (i.natAdd n)) id
  simp only [List.map_id] at this; exact this

def atLeast (x y : Spot d) : Condition (d + f) :=
  let gap : Spot (d + f) := .of (joined (fun i => x.point i - y.point i) fun _ => 0)
  .sign ⟨false, true, true⟩ gap.point 0

theorem atLeast_holds (x y : Spot d) (θ : Point K d) : (atLeast x y).Holds (θ.extend v) ↔ dot y.point θ ≤ dot x.point θ := by
  have : dot (joined (fun i => x.point i - y.point i) fun _ : Fin f => 0) (θ.extend v) = 1 * dot x.point θ + -1 * dot y.point θ := by
    rw [dot_tot, tot_append, tot_zero (n := f) fun _ => by simp [joined, Lean.Grind.Semiring.zero_mul], Lean.Grind.Semiring.add_zero]
    exact tot_linear _ _ fun i => by simp only [joined, Point.extend, Fin.addCases_left, embed_sub]; grind
  simp only [atLeast, Condition.Holds, Spot.point_of, this, embed_zero, Signs.Hold]; clear this; grind

theorem all_holds {w : Nat} (θ : Point K w) (cs : List (Condition w)) : (cs.foldr Condition.and .always).Holds θ ↔ ∀ c ∈ cs, c.Holds θ := by
  induction cs <;> simp [Condition.Holds, *]

theorem any_holds {w : Nat} (θ : Point K w) (cs : List (Condition w)) : (cs.foldr Condition.or .never).Holds θ ↔ ∃ c ∈ cs, c.Holds θ := by
  induction cs <;> simp [Condition.Holds, *]

def Best (M : Mdp d f) (v : Point K f) (θ : Point K d) (entry : Fin M.n × Nat) : Prop :=
  ∃ π x, M.Visits v entry.1 π x ∧ π 0 entry.1 = entry.2 ∧ ∀ ρ y, M.Visits v entry.1 ρ y →
    inner (fun i => dot (M.features · i) y) θ ≤ inner (fun i => dot (M.features · i) x) θ

def sorted (ps : List (Spot d)) : List (Spot d) := (once ps).mergeSort fun p q => !(q.toList < p.toList)

@[simp] theorem mem_sorted {ps : List (Spot d)} {p} : p ∈ sorted ps ↔ p ∈ ps := by simp [sorted]

def optimality (M : Mdp d f) (γ : Rat) (entry : Fin M.n × Nat) : Option (Condition (d + f)) :=
  ((rows M γ 20000 [entry.1]).filter fun all => !(M.actions entry.1).isEmpty && all.length ≤ 1000).map fun all =>
    let xs := sorted ((all.filter (·.first = entry.2)).map (paid M ·.visits))
    let ys := (sorted (all.map (paid M ·.visits))).filter (· ∉ xs)
    (xs.map fun x => (ys.map (atLeast x)).foldr .and .always).foldr .or .never

theorem optimality_iff (proper : Proper M v) (rate : Rate M v γ) {entry c} (h : optimality M γ entry = some c) (θ : Point K d) :
    c.Holds (θ.extend v) ↔ Best M v θ entry := by
  simp only [optimality, Option.map_eq_some_iff, Option.filter_eq_some_iff, Bool.and_eq_true] at h
  obtain ⟨all, ⟨listed, acts, -⟩, rfl⟩ := h
  have table := rows_sound proper rate listed
  have acts : M.actions entry.1 ≠ [] := by simpa using acts
  have sound (r) (m : r ∈ all) : ∃ π, M.Visits v entry.1 π r.visits.point.embed ∧ π 0 entry.1 = r.first := by
    obtain ⟨s, π, visits, takes⟩ := table.sound r m
    rw [List.mem_singleton.1 s] at visits takes
    exact ⟨π, visits, takes.resolve_left acts⟩
  have worth (x : Spot M.n) : inner (fun i => dot (M.features · i) (x.point.embed : Point K M.n)) θ = dot (paid M x).point θ := by
    rw [paid_eq]; rfl
  generalize hxs : sorted ((all.filter (·.first = entry.2)).map (paid M ·.visits)) = xs
  have own (x) : x ∈ xs ↔ ∃ r ∈ all, r.first = entry.2 ∧ paid M r.visits = x := by simp [← hxs, and_assoc]
  rw [any_holds]
  constructor
  · intro ⟨_, m, holds⟩
    obtain ⟨x, mx, rfl⟩ := List.mem_map.1 m
    simp only [all_holds, List.forall_mem_map, atLeast_holds] at holds
    obtain ⟨top, mt, e⟩ := greatest_attained (List.ne_nil_of_mem mx) (dot ·.point θ)
    obtain ⟨r, mr, first, rfl⟩ := (own top).1 mt
    obtain ⟨π, visits, takes⟩ := sound r mr
    refine ⟨π, _, visits, takes.trans first, fun ρ y other => ?_⟩
    obtain ⟨q, mq, -, rfl, -⟩ := table.complete _ (List.mem_singleton.2 rfl) ρ y other
    rw [worth, worth, e]
    by_cases same : paid M q.visits ∈ xs
    · exact le_greatest same (dot ·.point θ)
    · exact Std.le_trans (holds _ (by simpa [same] using ⟨q, mq, rfl⟩)) (le_greatest mx (dot ·.point θ))
  · intro ⟨π, x, visits, first, best⟩
    obtain ⟨r, mr, -, rfl, takes⟩ := table.complete _ (List.mem_singleton.2 rfl) π x visits
    refine ⟨_, List.mem_map_of_mem ((own _).2 ⟨r, mr, (takes.resolve_left acts).symm.trans first, rfl⟩), ?_⟩
    simp only [all_holds, List.forall_mem_map, atLeast_holds]
    intro y m
    obtain ⟨q, mq, rfl⟩ := List.mem_map.1 (mem_sorted.1 (List.mem_filter.1 m).1)
    obtain ⟨ρ, other, -⟩ := sound q mq
    simpa only [worth] using best ρ _ other

end ExactRetarget.Checker.Markov
