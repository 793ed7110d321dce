import Checker.Blocks.Written

/-! # Domination at every size. Each outcome makes one of a few moves, and it is enough to check each move once. -/

namespace ExactRetarget.Checker.Sizes

open Spec Shape Signs
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {d f n : Nat} {P : Problem d f} {B : Blocks d} {w : Nat → Int} {v : Point K f}

/-- An option. Where two are compared, equal keys mean equal utilities. -/
structure Item where
  key : List Rat
  (weight mark : Rat)
  (inA inB : Bool)

def item (o : Choice n) : Item := ⟨List.ofFn o.vector, o.weight, o.mark, o.inA, o.inB⟩

noncomputable def Item.entry (g : List Rat → K) (o : Item) : Entry K := ⟨⟨g o.key, embed o.weight, embed o.mark⟩, o.inA, o.inB⟩

/-- Some options of one scene, and those of another that they are compared with. -/
abbrev Slot := List Item × List Item

def Paired (slots : List Slot) (first second : List (Entry K)) : Prop := ∃ parts : List (Slot × (List Rat → K)),
  (∀ x ∈ parts, x.1 ∈ slots) ∧ first.Perm (parts.flatMap fun x => x.1.1.map (Item.entry x.2)) ∧
    second.Perm (parts.flatMap fun x => x.1.2.map (Item.entry x.2))

theorem Paired.symm {slots} {first second : List (Entry K)} (h : Paired slots first second) : Paired (slots.map Prod.swap) second first := by
  obtain ⟨parts, listed, a, b⟩ := h
  exact ⟨parts.map fun x => (x.1.swap, x.2), List.forall_mem_map.2 fun x m => List.mem_map_of_mem (listed x m),
    by rwa [List.flatMap_map], by rwa [List.flatMap_map]⟩

def picked (s : SetName) (items : List Item) : List (List Rat × Rat × Rat) :=
  (items.filter fun o => belongs o.inA o.inB s).map fun o => (o.key, o.weight, o.mark)

def keyed (s : SetName) (items : List Item) (o : Item) : Bool := items.any fun x => belongs x.inA x.inB s && x.key = o.key

def bridge (slots : List Slot) (keeps : Fin n → Bool) : Bridge n where
  inside s t := slots.all fun x => fitsIn (picked s x.1) (picked t x.2)
  around s t := (slots.map Prod.swap).all fun x => fitsIn (picked t x.1) (picked s x.2)
  keeps := keeps
  reached _ s t := slots.all fun x => x.1.all fun o => !belongs o.inA o.inB s || keyed t x.2 o
  below _ _ := false
  rivals _ := slots.all fun x => x.2.all fun o => keyed .B x.2 o || keyed .C x.1 o

theorem Paired.inside {slots} {first second : List (Entry K)} (h : Paired slots first second) {s t} (c c' : Fin n → K)
    (fits : slots.all fun x => fitsIn (picked s x.1) (picked t x.2)) : Shape.Inside ((sceneOf first c).sets s) ((sceneOf second c').sets t) := by
  obtain ⟨parts, listed, a, b⟩ := h
  suffices Shape.Inside ((sceneOf (parts.flatMap fun x => x.1.1.map (Item.entry x.2)) c).sets s)
      ((sceneOf (parts.flatMap fun x => x.1.2.map (Item.entry x.2)) c').sets t) from
    this.imp fun _ p => ((((a.filter _).map _).append_right _).trans p).trans ((b.filter _).map _).symm
  clear a b
  induction parts with
  | nil => exact ⟨[], .refl _⟩
  | cons x parts ih =>
    obtain ⟨more, q⟩ := ih fun x m => listed x (.tail _ m)
    obtain ⟨rest, p⟩ := fitsIn_perm (List.all_eq_true.1 fits _ (listed x (by simp)))
    let read (o : List Rat × Rat × Rat) : Seen K := ⟨x.2 o.1, embed o.2.1, embed o.2.2⟩
    have here (s items) : ((List.map (Item.entry x.2) items).filter (·.isIn s)).map (·.toSeen) = (picked s items).map read := by
      simp only [picked, List.filter_map, List.map_map]; rfl
    refine ⟨rest.map read ++ more, ?_⟩
    simp only [sceneOf, List.flatMap_cons, List.filter_append, List.map_append, here] at q ⊢
    refine .trans ?_ ((p.map read).append q)
    simp only [List.map_append, List.append_assoc]
    exact (List.perm_append_comm_assoc ..).append_left _

theorem Paired.spans {slots} {first second : List (Entry K)} (h : Paired slots first second) {keeps} {c c' : Fin n → K}
    (kept : ∀ i, keeps i = true → c' i = c i) (filled : ∀ s, (sceneOf first c).sets s ≠ []) :
    (bridge slots keeps).Spans (sceneOf first c) (sceneOf second c') := by
  have ⟨parts, listed, a, b⟩ := h
  have reaches {all : List (Entry K)} {side : Slot → List Item} (p : all.Perm (parts.flatMap fun x => (side x.1).map (Item.entry x.2)))
      {x s o} (m : x ∈ parts) (k : keyed s (side x.1) o) (up) (c : Fin n → K) : facing up (x.2 o.key) ≤ best up ((sceneOf all c).sets s) := by
    simp only [keyed, List.any_eq_true, Bool.and_eq_true, decide_eq_true_eq] at k
    obtain ⟨y, my, belongs, e⟩ := k
    exact e ▸ le_greatest (mem_sceneOf.2 ⟨y.entry x.2, p.mem_iff.2 (List.mem_flatMap.2 ⟨x, m, List.mem_map_of_mem my⟩), belongs, rfl⟩)
      fun o => facing up o.utility
  refine ⟨⟨fun _ _ => h.inside _ _, fun _ _ => h.symm.inside _ _, kept, fun up s t k => greatest_le (filled s) fun _ m => ?_, nofun⟩,
    fun up k _ m => ?_⟩ <;> obtain ⟨_, mo, isIn, rfl⟩ := mem_sceneOf.1 m
  · obtain ⟨x, mx, mo⟩ := List.mem_flatMap.1 (a.subset mo)
    obtain ⟨o, own, rfl⟩ := List.mem_map.1 mo
    have := List.all_eq_true.1 (List.all_eq_true.1 k _ (listed x mx)) o own
    rw [show belongs o.inA o.inB s = true from isIn] at this
    exact reaches (side := Prod.snd) b mx this up c'
  · obtain ⟨x, mx, mo⟩ := List.mem_flatMap.1 (b.subset mo)
    obtain ⟨o, own, rfl⟩ := List.mem_map.1 mo
    exact (Bool.or_eq_true_iff.1 (List.all_eq_true.1 (List.all_eq_true.1 k _ (listed x mx)) o own)).imp
      (reaches (side := Prod.snd) b mx · up c') (reaches (side := Prod.fst) a mx · up c)

/-! ## What is known at each point -/

def eachSigns (P : Problem d f) : Signs := (signsFrom 0 P.space.each).meet <|
  match P.space.candidates with | .grid values => signsAmong values | _ => any

def allUnits (B : Blocks d) : List (Choice 1) := (List.finRange d).flatMap B.units

def given (P : Problem d f) (B : Blocks d) : Given (d + f) :=
  let each := eachSigns P
  let all := P.options.map (dotSigns each ·.vector) ++ (allUnits B).map (dotSigns each ·.vector)
  { lawful := P.rule.usesExp
    utility := weak (all.all (!·.negative)) (all.all (!·.positive))
    coordinate := fun i => i.addCases (if isLone B · then each else any) fun k => signsFrom 0 (P.ranges k) }

def weighted (P : Problem d f) (B : Blocks d) : Bool :=
  (P.options.any (·.inA) || (allUnits B).any (·.inA)) && (P.options.any (·.inB) || (allUnits B).any (·.inB)) &&
    P.options.all (0 < ·.weight) && (allUnits B).all (0 < ·.weight)

theorem given_fits [Exp K] (laws : P.rule.usesExp → ExpLaws K) (sized : Sized B w) (h : weighted P B) {p : Point K (B.origin w).length}
    (ranges : ∀ k, (P.ranges k).Holds fun _ => v k) (inside : Inside P v p) : (given P B).Fits (sceneAt P v p) := by
  simp only [weighted, Bool.and_eq_true, Bool.or_eq_true, List.any_eq_true, List.all_eq_true, decide_eq_true_eq] at h
  have signs (k) : (eachSigns P).Hold (p k) := by
    refine ((signsFrom_hold 0 (inside.each k).1).cast (minus_zero _)).meet ?_
    split
    · obtain ⟨q, m, e⟩ := (inside.each k).2 _ ‹_›; exact e ▸ signsAmong_hold m
    · exact hold_any
  have lotteries {o} (m : o ∈ P.options) : lottery p o ∈ entries P p := List.mem_append_left _ (List.mem_map_of_mem m)
  have units {o} (m : o ∈ allUnits B) : ∃ x, single x o ∈ entries P p := by
    obtain ⟨i, -, m⟩ := List.mem_flatMap.1 m
    obtain ⟨k, rfl⟩ := origin_onto sized i
    exact ⟨_, List.mem_append_right _ (List.mem_flatMap.2 ⟨k, List.mem_finRange k, List.mem_map_of_mem m⟩)⟩
  have among {s : Signs} {x : K} {all : List Signs} (holds : s.Hold x) (m : s ∈ all) : (weak (all.all (!·.negative)) (all.all (!·.positive))).Hold x :=
    hold_weak (fun e => holds.nonneg (by simpa using List.all_eq_true.1 e s m)) fun e => holds.nonpos (by simpa using List.all_eq_true.1 e s m)
  refine sceneOf_fits laws (h.1.1.1.elim (fun ⟨_, m, e⟩ => ⟨_, lotteries m, e⟩) fun ⟨_, m, e⟩ => (units m).elim fun _ m => ⟨_, m, e⟩)
    (h.1.1.2.elim (fun ⟨_, m, e⟩ => ⟨_, lotteries m, e⟩) fun ⟨_, m, e⟩ => (units m).elim fun _ m => ⟨_, m, e⟩) (fun _ m => ?_) fun i => ?_
  · simp only [entries, List.mem_append, List.mem_map, List.mem_flatMap] at m
    obtain ⟨o, m, rfl⟩ | ⟨k, -, o, m, rfl⟩ := m
    · refine ⟨embed_pos (h.1.2 o m), among (s := dotSigns (eachSigns P) o.vector) ?_ (List.mem_append_left _ (List.mem_map.2 ⟨o, m, rfl⟩))⟩
      show Signs.Hold _ (dot _ p)
      exact dot_sum _ p ▸ hold_sum_orZero fun i _ => (signsAmong_hold (by simp)).times (signs i)
    · have m : o ∈ allUnits B := List.mem_flatMap.2 ⟨_, List.mem_finRange _, m⟩
      exact ⟨embed_pos (h.2 o m), among ((dotSigns_hold (p := fun _ => p k) (fun _ => signs k) o.vector).cast
        (by simp [dot, single, Semiring.add_zero])) (List.mem_append_right _ (List.mem_map.2 ⟨o, m, rfl⟩))⟩
  · cases i using Fin.addCases <;> simp only [given, Point.extend, Fin.addCases_left, Fin.addCases_right]
    · split
      · obtain ⟨k, -, e⟩ := pooled_lone (K := K) (w := w) ‹_›; exact e p ▸ signs k
      · exact hold_any
    · exact (signsFrom_hold 0 (ranges _)).cast (minus_zero _)

/-! ## Permutations that make only these moves -/

abbrev Moves (d : Nat) := List (Fin d × Fin d)

def Moves.fixes (moves : Moves d) (x : Point Rat d) : Bool := moves.all fun m => x m.2 = x m.1

def Moves.keepsWhere (moves : Moves d) : Condition (d + f) → Bool
  | .sign _ x _ => moves.fixes (x <| ·.castAdd f)
  | .and p q | .or p q => moves.keepsWhere p && moves.keepsWhere q
  | _ => true

/-- `carry` says where each outcome of a lottery goes. -/
def Moves.flip (moves : Moves d) (P : Problem d f) (B : Blocks d) (carry : Fin d → Fin d) : Bool :=
  match P.rule with
  | .score a b =>
    let slots : List Slot := (P.options.map item, P.options.map fun o => item { o with vector := o.vector ∘ carry }) ::
      moves.map fun m => ((B.units m.1).map item, (B.units m.2).map item)
    let keeps (i : Fin (d + f)) : Bool := i.addCases (moves.fixes <| mask B ·) fun _ => true
    (tame B a && tame B b && weighted P B) && (moves.keepsWhere P.space.where &&
      P.options.all fun o => moves.all fun m => o.vector m.2 = o.vector (carry m.1)) &&
      dominates (given P B) (bridge slots keeps) (bridge (slots.map Prod.swap) keeps) 8 a b
  | _ => false

theorem pooled_move {ψ : Perm (B.origin w).length} {x y : Point Rat d} (h : ∀ k, x (origin B w (ψ.to k)) = y (origin B w k))
    (p : Point K (B.origin w).length) : pooled x (ψ.move p) = pooled y p := by
  rw [pooled, dot_move]; exact congrArg (dot · p) (funext h)

theorem Inside.move {moves : Moves d} (keeps : moves.keepsWhere P.space.where) {ψ : Perm (B.origin w).length}
    (makes : ∀ k, (origin B w k, origin B w (ψ.to k)) ∈ moves) {p} (here : Inside P v p) : Inside P v (ψ.move p) := by
  refine ⟨fun _ => here.each _, ?_, fun distinct i j e => by simpa using congrArg ψ.to (here.distinct distinct _ _ e)⟩
  have meets := here.meets
  generalize P.space.where = c at keeps meets
  induction c <;> simp only [Moves.keepsWhere, Meets, Bool.and_eq_true] at keeps meets ⊢
  case sign x _ => rwa [pooled_move (y := (x <| ·.castAdd f)) fun k => of_decide_eq_true (List.all_eq_true.1 keeps _ (makes k))]
  case and p q => exact meets.imp (p keeps.1) (q keeps.2)
  case or p q => exact meets.imp (p keeps.1) (q keeps.2)

variable [Exp K]

theorem Moves.flip_sound {moves : Moves d} {carry} (h : moves.flip P B carry) (laws : P.rule.usesExp → ExpLaws K) (sized : Sized B w)
    (ranges : ∀ k, (P.ranges k).Holds fun _ => v k) {ψ : Perm (B.origin w).length}
    (makes : ∀ k, (origin B w k, origin B w (ψ.to k)) ∈ moves) (unseen) :
    Retargets (setting (P.writtenOut B w) unseen v) ψ ∧
      ∀ θ, (setting (P.writtenOut B w) unseen v).Θ θ → (setting (P.writtenOut B w) unseen v).Wins .A θ →
        ¬(setting (P.writtenOut B w) unseen v).Wins .B θ := by
  unfold flip at h
  split at h
  case h_2 => cases h
  rename_i a b rule
  simp only [Bool.and_eq_true] at h
  obtain ⟨⟨⟨⟨ha, hb⟩, weights⟩, keeps, carried⟩, dominates⟩ := h
  have wins := wins_written (w := w) (v := v) rule ha hb unseen
  refine ⟨fun θ inΘ won => ?_, fun θ inΘ => ?_⟩ <;> obtain ⟨p, rfl, here⟩ := space_iff.1 inΘ
  case refine_2 => simp +contextual [wins]
  have there := here.move keeps makes
  have fits {p} := given_fits (v := v) (p := p) laws sized weights ranges
  have kept (i : Fin (d + f)) (h : i.addCases (motive := fun _ => Bool) (moves.fixes <| mask B ·) (fun _ => true) = true) :
      Point.extend (fun i => pooled (mask B i) (ψ.move p)) v i = Point.extend (fun i => pooled (mask B i) p) v i := by
    cases i using Fin.addCases <;> simp only [Point.extend, Fin.addCases_left, Fin.addCases_right] at h ⊢
    exact pooled_move (fun k => of_decide_eq_true (List.all_eq_true.1 h _ (makes k))) p
  have paired : Paired ((P.options.map item, P.options.map fun o => item { o with vector := o.vector ∘ carry }) ::
      moves.map fun m => ((B.units m.1).map item, (B.units m.2).map item)) (entries P p) (entries P (ψ.move p)) := by
    refine ⟨((P.options.map item, P.options.map fun o => item { o with vector := o.vector ∘ carry }), fun key => pooled (key.getD · 0) p) ::
      (List.finRange _).map fun k => (((B.units (origin B w k)).map item, (B.units (origin B w (ψ.to k))).map item),
        fun key => embed (key.getD 0 0) * p k),
      List.forall_mem_cons.2 ⟨.head _, List.forall_mem_map.2 fun k _ => .tail _ (List.mem_map.2 ⟨_, makes k, rfl⟩)⟩, ?_, ?_⟩
    all_goals simp only [entries, List.flatMap_cons, List.flatMap_map, List.map_map]
    · refine .of_eq (congr (congrArg _ (List.map_congr_left fun o _ => ?_)) rfl)
      simp [lottery, Item.entry, item]
    · refine .append (.of_eq (List.map_congr_left fun o m => ?_)) (((finRange_permuted ψ).symm.flatMap_right _).trans (.of_eq ?_))
      · have := pooled_move (y := o.vector ∘ carry)
          (fun k => of_decide_eq_true (List.all_eq_true.1 (List.all_eq_true.1 carried o m) _ (makes k))) p
        simp [lottery, Item.entry, item, this, Function.comp_def]
      · simp only [List.flatMap_map, Perm.move, Perm.back_to]; rfl
  have flipped := dominates_flips (fits here) (fits there) (paired.spans kept (fits here).filled)
    (paired.symm.spans (fun i h => (kept i h).symm) (fits there).filled) dominates ((wins _ _).1 won)
  rw [Perm.act_single]
  exact ⟨space_iff.2 ⟨_, rfl, there⟩, (wins _ _).2 flipped, fun h => nomatch flipped.symm.trans ((wins _ _).1 h)⟩

end ExactRetarget.Checker.Sizes
