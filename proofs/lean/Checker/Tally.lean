import Checker.Labels

/-!
# Counting an orbit of S_d without listing it

Values are dealt to one outcome after another. Two deals that differ only among like outcomes have equally many ways to
end with each winner, so they are merged.
-/

namespace ExactRetarget.Checker.Tally

open Spec

variable {d f : Nat}

/-- A point that stands for so many deals of the first outcomes. -/
abbrev Deal (d : Nat) := Spot d × Nat

/-- It sorts outcome k's value in among those of the like outcomes before it. -/
def tidied (label : Fin d → Fin d) (k : Fin d) (q : Spot d) : Spot d :=
  (List.finRange d).foldl (fun q i => if i < k ∧ label i = label k ∧ q.point k < q.point i then moved (swap i k) q else q) q

/-- One outcome from k on for each value that they have. -/
def choices (k : Fin d) (q : Spot d) : List (Fin d) :=
  (List.finRange d).foldr (fun j kept => if k ≤ j ∧ kept.all (q.point · != q.point j) then j :: kept else kept) []

def merged (k : Nat) : List (Deal d) → List (Deal d)
  | [] => []
  | a :: rest => match merged k rest with
    | b :: others => if ∀ i : Fin d, i.val < k → a.1.point i = b.1.point i then (b.1, a.2 + b.2) :: others else a :: b :: others
    | [] => [a]

def dealt (label : Fin d → Fin d) (k : Fin d) (deals : List (Deal d)) : List (Deal d) :=
  let more := deals.flatMap fun (q, ways) => (choices k q).map fun j => (tidied label k (moved (swap k j) q), ways)
  merged (k + 1) ((quicksort (·.1 < ·.1) more.length (more.map fun a => (digest (a.1.toList.take (k + 1)), a))).map (·.2))

def deals (label : Fin d → Fin d) (p : Spot d) : (k : Nat) → k ≤ d → Option (List (Deal d))
  | 0, _ => some [(p, 1)]
  | k + 1, h => ((deals label p k (Nat.le_of_lt h)).filter (·.length * d ≤ budget / 8)).map (dealt label ⟨k, h⟩)

section
open Classical

variable {U : List (Spot d)} {Q : Spot d → Prop} {label : Fin d → Fin d} {p q : Spot d}

/-- U is p's orbit, and Q cannot tell like outcomes apart. -/
structure Fits (U : List (Spot d)) (Q : Spot d → Prop) (label : Fin d → Fin d) (p : Spot d) : Prop where
  distinct : U.Nodup
  mem : ∀ q, q ∈ U ↔ q.toList.Perm p.toList
  blind : ∀ a b q, label a = label b → (Q (moved (swap a b) q) ↔ Q q)

noncomputable def endings (U : List (Spot d)) (Q : Spot d → Prop) (k : Nat) (q : Spot d) : Nat := U.countP fun r => Agree k r q ∧ Q r

noncomputable def total (U : List (Spot d)) (Q : Spot d → Prop) (k : Nat) (deals : List (Deal d)) : Nat :=
  (deals.map fun a => a.2 * endings U Q k a.1).sum

theorem Fits.moved (h : Fits U Q label p) (m : q ∈ U) (φ) : moved φ q ∈ U := (h.mem _).2 ((moved_perm ..).trans ((h.mem _).1 m))

theorem tidied_same (h : Fits U Q label p) (m : q ∈ U) (k : Fin d) :
    tidied label k q ∈ U ∧ endings U Q (k + 1) (tidied label k q) = endings U Q (k + 1) q := by
  refine List.foldlRecOn (motive := fun r => r ∈ U ∧ endings U Q (k + 1) r = endings U Q (k + 1) q) _ _ ⟨m, rfl⟩ fun r ih i _ => ?_
  split
  case isFalse => exact ih
  rename_i like
  refine ⟨h.moved ih.1 _, Eq.trans ?_ ih.2⟩
  have twice (r) : moved (swap i k) (moved (swap i k) r) = r := by
    rw [← moved_comp, show (swap i k).comp (swap i k) = .one from Perm.ext (swap i k).back_to, moved_one]
  have order : (U.map (moved (swap i k))).Perm U :=
    (List.perm_ext_iff_of_nodup (nodup_map (fun a b e => by rw [← twice a, e, twice]) h.distinct) h.distinct).2 fun r =>
      ⟨fun found => let ⟨_, m, e⟩ := List.mem_map.1 found; e ▸ h.moved m _, fun m => List.mem_map.2 ⟨_, h.moved m _, twice r⟩⟩
  have keeps {a b} (agree : Agree (k + 1) a b) : Agree (k + 1) (moved (swap i k) a) (moved (swap i k) b) := fun j small => by
    rw [swapped_point, swapped_point]; exact agree _ (by have := like.1; split; omega; split <;> omega)
  rw [endings, ← order.countP_eq, List.countP_map]
  refine List.countP_congr fun a _ => ?_
  simp only [Function.comp, decide_eq_true_eq, h.blind _ _ _ like.2.1]
  exact and_congr_left fun _ => ⟨fun agree => by simpa only [twice] using keeps agree, keeps⟩

theorem choices_spec (k : Fin d) (q : Spot d) : ((choices k q).map q.point).Nodup ∧ (∀ j ∈ choices k q, k ≤ j) ∧
    ∀ j ∈ List.finRange d, k ≤ j → q.point j ∈ (choices k q).map q.point := by
  unfold choices
  induction List.finRange d with
  | nil => simp
  | cons j rest ih =>
    rw [List.foldr_cons]
    generalize List.foldr _ _ _ = kept at ih ⊢
    split <;> rename_i h <;> simp only [List.all_eq_true, bne_iff_ne] at h <;> grind

theorem endings_split (h : Fits U Q label p) (m : q ∈ U) (k : Fin d) :
    endings U Q k q = ((choices k q).map fun j => endings U Q (k + 1) (moved (swap k j) q)).sum := by
  obtain ⟨distinct, later, all⟩ := choices_spec k q
  have parts (js : List (Fin d)) (distinct : (js.map q.point).Nodup) (later : ∀ j ∈ js, k ≤ j) :
      (js.map fun j => endings U Q (k + 1) (moved (swap k j) q)).sum = U.countP fun r => (Agree k r q ∧ Q r) ∧ r.point k ∈ js.map q.point := by
    induction js with
    | nil => simp
    | cons j rest ih =>
      rw [List.map_cons, List.nodup_cons] at distinct
      rw [List.forall_mem_cons] at later
      have step (r) : Agree (k + 1) r (moved (swap k j) q) ↔ Agree k r q ∧ r.point k = q.point j := by
        have := later.1
        simp only [Agree, swapped_point]; clear ih later distinct all h m
        exact ⟨fun h => ⟨fun i _ => by have := h i; clear h; grind, by simpa using h k (by omega)⟩, fun h i _ => by
          have := h.1 i; have := h.2; clear h; grind⟩
      rw [List.map_cons, List.sum_cons, ih distinct.2 later.2, endings, List.map_cons]
      have new := distinct.1
      generalize rest.map q.point = values at new
      simp only [step, List.mem_cons]
      clear ih later distinct all h m step
      induction U with
      | nil => rfl
      | cons r _ ih =>
        simp only [List.countP_cons, ← ih, decide_eq_true_eq]
        by_cases a : Agree k r q <;> by_cases b : Q r <;> by_cases c : r.point k = q.point j <;> simp [a, b, c, new] <;> omega
  rw [parts _ distinct later]
  refine List.countP_congr fun r listed => ?_
  simp only [decide_eq_true_eq]
  refine (and_iff_left_of_imp fun agree => ?_).symm
  obtain ⟨j, after, e⟩ := next_value (((h.mem _).1 listed).trans ((h.mem _).1 m).symm) agree.1
  exact e ▸ all j (List.mem_finRange j) after

theorem merged_same (k) (deals : List (Deal d)) (inside : ∀ a ∈ deals, a.1 ∈ U) :
    (∀ a ∈ merged k deals, a.1 ∈ U) ∧ total U Q k (merged k deals) = total U Q k deals := by
  induction deals with
  | nil => exact ⟨inside, rfl⟩
  | cons a rest ih =>
    rw [List.forall_mem_cons] at inside
    obtain ⟨within, same⟩ := ih inside.2
    rw [merged, total, total, List.map_cons, List.sum_cons, ← total, ← total, ← same]
    split <;> rename_i e <;> rw [e] at within ⊢
    case h_2 => exact ⟨List.forall_mem_singleton.2 inside.1, rfl⟩
    split
    case isFalse => exact ⟨List.forall_mem_cons.2 ⟨inside.1, within⟩, rfl⟩
    rename_i b _ agree
    have : endings U Q k a.1 = endings U Q k b.1 := List.countP_congr fun r _ => by
      have : Agree k r a.1 ↔ Agree k r b.1 := forall_congr' fun i => imp_congr_right fun h => by rw [agree i h]
      simp only [this]
    rw [List.forall_mem_cons] at within ⊢
    exact ⟨within, by simp only [total, List.map_cons, List.sum_cons, this, Nat.add_mul, Nat.add_assoc]⟩

theorem deals_total (h : Fits U Q label p) {k small found} (e : deals label p k small = some found) :
    (∀ a ∈ found, a.1 ∈ U) ∧ total U Q k found = U.countP (Q ·) := by
  induction k generalizing found with
  | zero => cases e; exact ⟨List.forall_mem_singleton.2 ((h.mem _).2 (.refl _)), by simp [total, endings, Agree]⟩
  | succ k ih =>
    obtain ⟨before, earlier, rfl⟩ := Option.map_eq_some_iff.1 e
    obtain ⟨inside, same⟩ := ih (Option.filter_eq_some_iff.1 earlier).1
    unfold dealt
    extract_lets more
    generalize sorted : List.map (Prod.snd (α := Nat)) _ = list
    have order : list.Perm more := sorted ▸ ((quicksort_perm ..).map _).trans (by simp [Function.comp_def])
    refine (merged_same (Q := Q) _ _ fun a m => ?_).imp_right (·.trans ?_)
    · obtain ⟨b, listed, m⟩ := List.mem_flatMap.1 (order.subset m)
      obtain ⟨j, -, rfl⟩ := List.mem_map.1 m
      exact (tidied_same h (h.moved (inside b listed) _) _).1
    rw [← same, total, (order.map _).sum_nat]
    simp only [more]
    clear order sorted more same earlier ih e
    induction before with
    | nil => rfl
    | cons a rest ih =>
      rw [List.forall_mem_cons] at inside
      simp only [total, List.flatMap_cons, List.map_append, List.sum_append, List.map_cons, List.sum_cons, ih inside.2, List.map_map]
      rw [endings_split h inside.1 ⟨k, small⟩]; congr 1
      induction choices ⟨k, small⟩ a.1 with
      | nil => rfl
      | cons j _ ih => simp only [List.map_cons, List.sum_cons, ih, Function.comp, Nat.mul_add, (tidied_same h (h.moved inside.1 _) ⟨k, small⟩).2]

theorem endings_last (h : Fits U Q label p) (m : q ∈ U) : endings U Q d q = if Q q then 1 else 0 := by
  have only (r) : Agree d r q ∧ Q r ↔ r = q ∧ Q q :=
    ⟨fun h => have e : r = q := Spot.ext (funext fun i => h.1 i i.2); ⟨e, e ▸ h.2⟩, fun ⟨e, h⟩ => by rw [e]; exact ⟨fun _ _ => rfl, h⟩⟩
  simp only [endings, only]
  split
  · rw [← show U.count q = 1 by rw [h.distinct.count, if_pos m]]
    exact List.countP_congr fun r _ => by simp [*]
  · simp [*]

end

/-- For each outcome, the first one that it is shown to be like. -/
def guess (P : Problem d f) (tree : Option (Tree (d + f))) : Vector (Fin d) d :=
  let sets := sparseSets P
  let step (state : List (Fin d) × List (Fin d)) (i : Fin d) :=
    match state.1.find? fun j => symmetric P sets tree (swap i j) with
    | some j => (state.1, j :: state.2)
    | none => (i :: state.1, i :: state.2)
  labelsOf (some ((List.finRange d).foldl step ([], [])).2.reverse)

/-- The number of points with these coordinates, in any order. -/
def arrangements (values : List Rat) : Nat :=
  (values.foldl (fun (size, seen) x => (size * (seen.length + 1) / (seen.count x + 1), x :: seen)) (1, ([] : List Rat))).1

def sideOf (winners : List (Nat × Option Winner)) (w : Winner) : Nat := (winners.map fun x => if x.2 = some w then x.1 else 0).sum

/-- For each class of points, its size, and its winner if it lies in Θ. -/
def classes (P : Problem d f) (test : Test d) (v : Point Rat f) (p : Spot d) : Option (List (Nat × Option Winner)) :=
  let tree := if let .tree seen := P.rule then some seen else none
  let label := guess P tree
  if P.generators.isNone && pointwise P && alikeAll P tree label.get then
    (deals label.get p d (Nat.le_refl d)).bind fun found =>
      let winners := found.map fun a => (a.2, if member P test v a.1 then (winnerAt P v a.1).map some else some none)
      if winners.all (·.2.isSome) then some (winners.map fun x => (x.1, x.2.join)) else none
  else none

theorem _root_.ExactRetarget.Checker.count_act {K : Type} {S : Setting K d} {gens} (group : S.G = InGroup gens) {φ : Perm d} (inG : InGroup gens φ)
    {θ w k} : S.Count (φ.act θ) w k ↔ S.Count θ w k := by
  have same (η) : S.Orbit (φ.act θ) η ↔ S.Orbit θ η := by
    rw [Setting.Orbit, Setting.Orbit, group]
    exact and_congr_right fun _ => ⟨fun ⟨g, m, e⟩ => ⟨g.comp φ, m.comp inG, e⟩,
      fun ⟨g, m, e⟩ => ⟨g.comp φ.inv, m.comp inG.inv, by rwa [Perm.comp_act, Perm.inv_act]⟩⟩
  simp only [Setting.Count, same]

variable {K : Type} [OrderedField K] [Exp K] {P : Problem d f} {v : Point Rat f}

theorem classes_count (laws : P.rule.usesExp → ExpLaws K) (unseen) {test p winners} (tests : candidate P = .ok test)
    (ranges : inRanges P v) (h : classes P test v p = some winners) (w) :
    (setting P unseen (v.embed : Point K f)).Count (atom p) w (sideOf winners w) := by
  classical
  unfold classes at h
  extract_lets tree label at h
  simp only [Option.ite_none_right_eq_some, Bool.and_eq_true, Option.bind_eq_some_iff, Option.some.injEq, List.all_map, List.all_eq_true] at h
  obtain ⟨⟨⟨full, plain⟩, alike⟩, found, e, settled, rfl⟩ := h
  replace alike := alikeAll_sound (fun t m K _ _ _ v p => by
    simp only [tree] at m; split at m <;> cases m; simp only [who, *]) alike
  obtain ⟨all, complete⟩ := functions_listed (d := d) d
  obtain ⟨U, distinct, members⟩ := select (·.toList.Perm p.toList) (all.map fun g => Spot.of (p.point ∘ g))
  replace members (q : Spot d) : q ∈ U ↔ q.toList.Perm p.toList := (members q).trans
    (and_iff_right_of_imp fun h => let ⟨φ, e⟩ := perm_iff.1 h; List.mem_map.2 ⟨φ.back, complete _, e.symm⟩)
  have allowed (q : Spot d) : Allowed P (v.embed : Point K f) q.point.embed ↔ (setting P unseen v.embed).Θ (atom q) :=
    and_iff_right fun k => (passes_iff (fun _ => v k) _).2 (List.all_eq_true.1 ranges k (List.mem_finRange k))
  have only (q : Spot d) (w) : P.rule.Wins P.options (v.embed : Point K f) (atom q) w ↔ w = who P (v.embed : Point K f) q.point.embed := by
    cases e : P.rule <;> simp [pointwise, e, Rule.Wins, who, atom, favours_single] at plain ⊢
    exact ⟨fun ⟨_, e, h⟩ => single_injective e ▸ h, fun h => ⟨_, rfl, h⟩⟩
  let Q (q : Spot d) := Allowed P (v.embed : Point K f) q.point.embed ∧ who P (v.embed : Point K f) q.point.embed = w
  have fits : Fits U Q label.get p := ⟨distinct, members, fun a b q like => by
    simp only [Q, moved, Spot.point_of]
    exact alike.iff (σ := swap a b) (fun i => by simp only [swap]; split; simp only [*]; split <;> simp only [*]) laws _ q.point.embed w⟩
  obtain ⟨inside, same⟩ := deals_total fits e
  refine ⟨(U.filter (Q ·)).map atom, nodup_map (fun _ _ => atom_inj.1) (distinct.filter _), ?_, fun η => ?_⟩
  · rw [List.length_map, ← List.countP_eq_length_filter]
    refine Eq.trans (List.countP_congr fun _ _ => by simp only [decide_eq_true_eq]) (same.symm.trans ?_)
    rw [total, sideOf, List.map_map, List.map_map]
    refine congrArg _ (List.map_congr_left fun a m => ?_)
    have known := settled a m
    have inΘ := (allowed a.1).trans (member_iff tests a.1)
    rw [endings_last fits (inside a m)]
    by_cases there : member P test v a.1
    · obtain ⟨found, e⟩ := Option.isSome_iff_exists.1 (show (winnerAt P v a.1).isSome by simpa [there] using known)
      by_cases side : found = w <;> simp [Q, inΘ, there, e, side, ← (only a.1 found).1 ((wins_iff laws e found).2 rfl)]
    · simp [Q, inΘ, there]
  have wins (q : Spot d) : (setting P unseen (v.embed : Point K f)).Wins w (atom q) ↔ who P (v.embed : Point K f) q.point.embed = w := by
    simp [setting, only, eq_comm]
  simp only [List.mem_map, List.mem_filter, decide_eq_true_eq, members, perm_iff, Q, allowed, ← wins]
  constructor
  · rintro ⟨_, ⟨⟨φ, rfl⟩, inΘ, won⟩, rfl⟩
    exact ⟨⟨inΘ, φ, show InGroup _ _ from Option.isNone_iff_eq_none.1 full ▸ .full, (act_atom ..).symm⟩, won⟩
  · rintro ⟨⟨inΘ, φ, -, rfl⟩, won⟩
    rw [act_atom] at inΘ won ⊢
    exact ⟨_, ⟨⟨φ, rfl⟩, inΘ, won⟩, rfl⟩

end ExactRetarget.Checker.Tally
