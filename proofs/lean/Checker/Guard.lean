import Checker.Flips

/-! # Θ, and the rule's tree, as questions about ψ·θ for an unknown θ -/

namespace ExactRetarget.Checker.Linear

open Spec Fork Form

variable {K : Type} [OrderedField K] [Exp K] {d f : Nat} {L : Bool} {P : Problem d f} {v : Point K f} {p : Point K d}
  {laws : L → ExpLaws K} {ψ : Perm d}

def place (laws : L → ExpLaws K) (p : Point K d) (v : Point K f) : Place K (d + f) L := ⟨p.extend v, laws⟩

/-- The coordinates of ψ·θ. -/
def coordinates (ψ : Perm d) (i : Fin (d + f)) : Form (d + f) L := (coordinate ((widen f ψ).back i)).alone

theorem coordinates_read (laws : L → ExpLaws K) (ψ : Perm d) (p v) : Reads (f := f) (place laws p v) (coordinates ψ) (ψ.move p) v := by
  simp only [Reads, coordinates, value_alone, extend_move]; rfl

theorem coordinates_value (i) : (coordinates ψ i : Form _ L).value (place laws p v) = Point.extend (ψ.move p) v i :=
  congrFun (coordinates_read laws ψ p v) i

def gap (i j : Fin d) : Form (d + f) L := (coordinates .one (i.castAdd f)).minus (coordinates .one (j.castAdd f))

theorem value_gap (i j) : (gap i j).value (place laws p v) = p i - p j := by
  simp only [gap, value_minus, coordinates_value, Point.extend, Fin.addCases_left]; rfl

def wholeSpace (P : Problem d f) : Region (d + f) L :=
  if P.space.distinct then (List.finRange d).flatMap fun i => ((List.finRange d).filter (i < ·)).map fun j => (gap i j, ⟨true, false, true⟩)
  else []

theorem wholeSpace_holds (h : P.space.distinct → ∀ i j, p i = p j → i = j) : (wholeSpace P).Holds (place laws p v) := by
  unfold wholeSpace; split
  case isFalse => nofun
  intro fact m
  simp only [List.mem_flatMap, List.mem_map, List.mem_filter, decide_eq_true_eq] at m
  obtain ⟨i, -, j, ⟨-, lt⟩, rfl⟩ := m
  have : p i ≠ p j := fun e => Fin.ne_of_lt lt (h ‹_› i j e)
  simp [value_gap, Signs.Hold]; grind

/-! ## The space -/

/-- Conditions on single coordinates, all of which must hold. -/
def eachFork {α : Type} (ψ : Perm d) (yes no : Fork (d + f) L α) (tests : List (Fin (d + f) × Condition 1)) : Fork (d + f) L α :=
  tests.foldr (fun test rest => conditionFork (fun _ => coordinates ψ test.1) rest no test.2) yes

theorem eachFork_gives {α : Type} {yes no tests} {a : α} (h : (eachFork ψ yes no tests).Gives (place laws p v) a) :
    (∀ test ∈ tests, test.2.Holds fun _ => Point.extend (ψ.move p) v test.1) ∧ yes.Gives (place laws p v) a ∨
      (¬∀ test ∈ tests, test.2.Holds fun _ => Point.extend (ψ.move p) v test.1) ∧ no.Gives (place laws p v) a := by
  induction tests with
  | nil => exact .inl ⟨nofun, h⟩
  | cons test rest ih =>
    rw [List.forall_mem_cons]
    obtain ⟨k, h⟩ | ⟨k, h⟩ := conditionFork_gives.1 h <;> rw [coordinates_value] at k
    · exact (ih h).imp (.imp_left (⟨k, ·⟩)) (.imp_left (mt And.right))
    · exact .inr ⟨mt And.left k, h⟩

def equals (q : Rat) : Condition 1 := .sign ⟨false, true, false⟩ (fun _ => 1) (-q)

omit [Exp K] in
theorem equals_holds {q} {x : K} : (equals q).Holds (fun _ => x) ↔ x = embed q := by
  simp [equals, Condition.Holds, Signs.Hold, dot, List.ofFn_succ, embed_neg]; grind

/-- Whether ψ·θ is one of the points. -/
def amongFork (ψ : Perm d) (yes : Fork (d + f) L Bool) (points : List (Point Rat d)) : Fork (d + f) L Bool :=
  points.foldr (fun x rest => eachFork ψ yes rest ((List.finRange d).map fun i => (i.castAdd f, equals (x i)))) (pure false)

theorem amongFork_gives {yes points b} (h : (amongFork ψ yes points).Gives (place laws p v) b) :
    (∃ x ∈ points, ψ.move p = Point.embed x) ∧ yes.Gives (place laws p v) b ∨ (¬∃ x ∈ points, ψ.move p = Point.embed x) ∧ b = false := by
  induction points with
  | nil => exact .inr ⟨nofun, Eq.symm h⟩
  | cons x rest ih =>
    have same : (∀ test ∈ (List.finRange d).map fun i => (i.castAdd f, equals (x i)),
        test.2.Holds fun _ => Point.extend (ψ.move p) v test.1) ↔ ψ.move p = x.embed := by
      simp only [List.forall_mem_map, equals_holds, Point.extend, Fin.addCases_left, List.mem_finRange, true_imp_iff, funext_iff]; rfl
    simp only [List.mem_cons, exists_eq_or_imp]
    obtain ⟨k, h⟩ | ⟨k, h⟩ := eachFork_gives h <;> rw [same] at k
    · exact .inl ⟨.inl k, h⟩
    · exact (ih h).imp (.imp_left .inr) (.imp_left fun no h => h.elim k no)

/-- For a θ in Θ and a ψ in G, whether ψ·θ is in Θ. -/
def stays (P : Problem d f) (ψ : Perm d) : Fork (d + f) L Bool :=
  let filter := conditionFork (coordinates ψ) (pure true) (pure false) P.space.where
  if let .points listed := P.space.candidates then amongFork ψ filter listed else filter

theorem stays_allowed_after {χ} (plain : !(P.space.candidates matches .distribution _)) (h : Allowed P v p) (first : InGroup P.generators χ)
    (inG : InGroup P.generators ψ) (gives : (stays P ψ).Gives (place laws (χ.move p) v) true) : Allowed P v (ψ.move (χ.move p)) := by
  have passes (gives : (conditionFork (coordinates ψ) (pure true) (pure false) P.space.where).Gives (place laws (χ.move p) v) true) (q)
      (m : single (ψ.move (χ.move p)) q ≠ 0) : P.space.Passes v q := by
    refine single_ne_zero.1 m ▸ passes_move (ψ := ψ.comp χ) h.passes ?_
    show P.space.where.Holds (Point.extend (ψ.move (χ.move p)) v)
    simpa [coordinates_value] using conditionFork_gives.1 gives
  have listed := h.2.2
  refine ⟨h.1, ?_⟩
  cases e : P.space.candidates <;> simp only [e, stays, Space.Holds] at plain gives listed ⊢
  case reals => exact ⟨passes gives, _, rfl⟩
  case grid => obtain ⟨x, m, e⟩ := listed; exact ⟨passes gives, ψ.move (χ.move x), fun _ => m _, single_injective e ▸ rfl⟩
  case orbit =>
    obtain ⟨φ, m, e⟩ := listed
    exact ⟨passes gives, ψ.comp (χ.comp φ), inG.comp (first.comp m), by rw [Perm.comp_act, Perm.comp_act, ← e, χ.act_single, ψ.act_single]⟩
  case distribution => cases plain
  case points =>
    obtain ⟨⟨x, m, e⟩, gives⟩ | ⟨-, ⟨⟩⟩ := amongFork_gives gives
    exact ⟨passes gives, x, m, congrArg _ e⟩

theorem stays_allowed (plain : !(P.space.candidates matches .distribution _)) (h : Allowed P v p) (inG : InGroup P.generators ψ)
    (gives : (stays P ψ).Gives (place laws p v) true) : Allowed P v (ψ.move p) := stays_allowed_after (χ := .one) plain h .one inG gives

def oneOf (values : List Rat) : Condition 1 := values.foldr (fun q => .or (equals q)) .never

/-- `false` only if ψ·θ is outside Θ. -/
def guard (P : Problem d f) (ψ : Perm d) : Fork (d + f) L Bool :=
  let everywhere (c : Condition 1) := (List.finRange d).map fun i => (i.castAdd f, c)
  let filters := conditionFork (coordinates ψ)
    (eachFork ψ (pure true) (pure false) (((List.finRange f).map fun k => (k.natAdd d, P.ranges k)) ++ everywhere P.space.each))
    (pure false) P.space.where
  match P.space.candidates with
  | .grid values => filters.bind fun b => if b then eachFork ψ (pure true) (pure false) (everywhere (oneOf values)) else pure false
  | .points _ | .orbit _ => filters.bind fun b =>
    if b then (listing P.generators P.space.candidates).elim (pure true) (amongFork ψ (pure true) <| ·.map (·.point)) else pure false
  | _ => filters

theorem guard_passes (h : Allowed P v (ψ.move p)) : ¬(guard P ψ).Gives (place laws p v) false := by
  unfold guard
  extract_lets everywhere filters
  have passes : ¬filters.Gives (place laws p v) false := fun gives => by
    obtain ⟨-, gives⟩ | ⟨k, -⟩ := conditionFork_gives.1 gives
    · obtain ⟨-, ⟨⟩⟩ | ⟨k, -⟩ := eachFork_gives gives
      refine k (List.forall_mem_append.2 ⟨List.forall_mem_map.2 fun k _ => ?_, List.forall_mem_map.2 fun i _ => ?_⟩)
      · simpa [Point.extend] using h.1 k
      · simpa [Point.extend] using h.passes.1 i
    · exact k (by simpa only [coordinates_value] using h.passes.2.1)
  have further {t : Fork (d + f) L Bool} (h : ¬t.Gives (place laws p v) false) :
      ¬(filters.bind fun b => if b then t else pure false).Gives (place laws p v) false := fun gives => by
    obtain ⟨_ | _, a, b⟩ := gives_bind.1 gives
    · exact passes a
    · exact h b
  split
  case h_4 => exact passes
  case h_1 values e =>
    refine further fun gives => ?_
    obtain ⟨-, ⟨⟩⟩ | ⟨k, -⟩ := eachFork_gives gives
    have listed := h.2.2
    simp only [e] at listed
    obtain ⟨x, m, e⟩ := listed
    have among (values) (y : K) : (oneOf values).Holds (fun _ => y) ↔ ∃ q ∈ values, y = embed q := by
      induction values <;> simp_all only [oneOf, List.foldr, Condition.Holds, equals_holds, List.mem_cons, exists_eq_or_imp,
        List.not_mem_nil, false_and, exists_false]
    exact k (List.forall_mem_map.2 fun i _ => (among ..).2 ⟨_, m i, by simp [Point.extend, single_injective e, Point.embed]⟩)
  all_goals
    rename_i e
    refine further fun gives => ?_
    cases found : listing P.generators P.space.candidates <;> rw [found] at gives
    · cases gives
    obtain ⟨-, ⟨⟩⟩ | ⟨k, -⟩ := amongFork_gives gives
    obtain ⟨q, m, same⟩ := listing_complete found h.2
    simp only [stands, atomsOf, e, Option.elim] at same
    exact k ⟨_, List.mem_map_of_mem m, single_injective same⟩

/-! ## The tree -/

/-- A term of a tree as the format writes it: every maximum and divisor is a node. -/
def nodeTerm (ψ : Perm d) : Score (d + f) → Option (Form (d + f) L)
  | .number q => some (.number q)
  | .outcome i => some (coordinates ψ i)
  | .add x y => do some ((← nodeTerm ψ y).plus (← nodeTerm ψ x))
  | .mul x y => do some ((← nodeTerm ψ y).times (← nodeTerm ψ x))
  | .div x y => do some ((← nodeTerm ψ y).reciprocal.times (← nodeTerm ψ x))
  | .max x y => do some ((← nodeTerm ψ x).maximum (← nodeTerm ψ y))
  | .exp x => if h : L then (nodeTerm ψ x).map (·.exponential h) else none
  | .log x => if h : L then (nodeTerm ψ x).map (·.logarithm h) else none
  | _ => none

theorem nodeTerm_value {s : Score (d + f)} {F : Form _ L} (h : nodeTerm ψ s = some F) :
    F.value (place laws p v) = s.value [] [] (ψ.move p) v [] := by
  induction s generalizing F <;>
    simp only [nodeTerm, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq, reduceCtorEq] at h <;> rw [Score.value]
  case number => exact h ▸ rfl
  case outcome => exact h ▸ coordinates_value _
  case add x y => obtain ⟨_, b, _, a, rfl⟩ := h; rw [value_plus, x a, y b, Lean.Grind.Semiring.add_comm]
  case mul x y => obtain ⟨_, b, _, a, rfl⟩ := h; rw [value_times, x a, y b, Lean.Grind.CommSemiring.mul_comm]
  case div x y =>
    obtain ⟨_, b, _, a, rfl⟩ := h
    rw [value_times, value_reciprocal, x a, y b, Lean.Grind.CommSemiring.mul_comm, Lean.Grind.Field.div_eq_mul_inv]
  case max x y => obtain ⟨_, a, _, b, rfl⟩ := h; rw [value_maximum, x a, y b]
  case exp x => split at h; obtain ⟨_, a, rfl⟩ := Option.map_eq_some_iff.1 h; rw [value_exponential, x a]; cases h
  case log x => split at h; obtain ⟨_, a, rfl⟩ := Option.map_eq_some_iff.1 h; rw [value_logarithm, x a]; cases h

/-- The tree at ψ·θ, with its own questions. The first levels are built once, and the others when they are reached. -/
def follow (ψ : Perm d) (levels : Nat) : Tree (d + f) → Fork (d + f) L Winner
  | .leaf winner => pure winner
  | .question s term yes no => match nodeTerm ψ term, levels with
    | none, _ => stuck
    | some F, levels + 1 => branch s F (follow ψ levels yes) (follow ψ levels no)
    | some F, 0 => ask s F fun b => if b then follow ψ 0 yes else follow ψ 0 no

theorem follow_gives {levels tree winner} (h : (follow ψ levels tree).Gives (place laws p v) winner) :
    Tree.follow (ψ.move p) v tree = winner := by
  induction tree generalizing levels with
  | leaf => exact h
  | question s term _ _ yes no =>
    unfold follow at h
    split at h
    · cases h
    all_goals
      rw [Tree.follow, ← nodeTerm_value (laws := laws) ‹_›]
      try rw [gives_branch] at h
      obtain ⟨k, h⟩ | ⟨k, h⟩ := h
      · rw [if_pos k]; exact yes h
      · rw [if_neg k]; exact no h

end ExactRetarget.Checker.Linear
