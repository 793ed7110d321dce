import Farkas

/-!
# One family over a decision tree

A rule given as a tree that branches on the signs of linear forms, and a checker that one family of
permutations retargets it at every θ.
-/

set_option autoImplicit false

namespace ExactRetarget

variable {K : Type} [OrderedField K] {d : Nat}

/-! ## Trees -/

/-- Who wins. A tree says `outside` where θ is not in Θ. -/
inductive Verdict where
  | A
  | B
  | tie
  | outside
  deriving DecidableEq

/-- A node goes on at its first, second or third child as its form is < 0, = 0 or > 0. -/
inductive Tree where
  | leaf (verdict : Verdict)
  | node (form : Form) (neg zero pos : Tree)

def Tree.verdict (θ : Point K d) : Tree → Verdict
  | leaf verdict => verdict
  | node form neg zero pos =>
    if form.eval θ < 0 then neg.verdict θ else if 0 < form.eval θ then pos.verdict θ else zero.verdict θ

theorem Tree.verdict_embed (tree : Tree) (p : Point Rat d) :
    tree.verdict (p.embed : Point K d) = tree.verdict p := by
  induction tree <;> simp only [verdict, Form.eval_embed, ← embed_zero (K := K), embed_lt, *]

/-- The rule that scores 1 for the side that the tree names, and otherwise 0. -/
def Rule.traced (tree : Tree) : Rule where
  f side θ := if tree.verdict θ = (match side with | .A => .A | .B => .B) then 1 else 0
  compute side p := if tree.verdict p = (match side with | .A => .A | .B => .B) then 1 else 0
  f_embed _ _ := by rw [Tree.verdict_embed]

/-- Every verdict that φ • θ may reach, knowing only θ's region, satisfies `good`. -/
def Tree.surely (R : Region) (φ : Perm d) (good : Verdict → Bool) : Tree → Bool
  | leaf verdict => good verdict
  | node form neg zero pos =>
    let s := R.signs (form.after φ)
    (!s.neg || neg.surely R φ good) && (!s.zero || zero.surely R φ good) && (!s.pos || pos.surely R φ good)

theorem Tree.surely_sound {tree : Tree} {R : Region} {φ : Perm d} {good : Verdict → Bool} {θ : Point K d}
    (h : R.Has θ) (check : tree.surely R φ good) : good (tree.verdict (φ • θ)) := by
  induction tree with
  | leaf => exact check
  | node form =>
    have sign := h.signs (form.after φ)
    rw [Form.eval_after] at sign
    grind [surely, verdict, Signs.has]

/-! ## The tree agrees with the space -/

/-- Splits a region along a formula, and tests `yes` where it holds and `no` where it fails. -/
def Formula.branch (R : Region) (yes no : Region → Bool) : Formula → Bool
  | always => yes R
  | never => no R
  | compare form signs => (R.part form signs).all yes && (R.part form signs.others).all no
  | and p q => p.branch R (q.branch · yes no) no
  | or p q => p.branch R yes (q.branch · yes no)

theorem Formula.branch_sound {p : Formula} {R : Region} {yes no : Region → Bool} {θ : Point K d}
    (h : R.Has θ) (check : p.branch R yes no) :
    ∃ R : Region, R.Has θ ∧ if p.holds θ then yes R else no R := by
  induction p generalizing R yes no with
  | always | never => exact ⟨R, h, check⟩
  | compare form signs =>
    by_cases sign : signs.has (form.eval θ)
    · obtain ⟨smaller, found, has⟩ := h.part sign
      exact ⟨smaller, has, by simp_all [branch, holds]⟩
    · obtain ⟨smaller, found, has⟩ :=
        h.part (f := form) (s := signs.others) (by simpa [Signs.has_others] using sign)
      exact ⟨smaller, has, by simp_all [branch, holds]⟩
  | and p q first second | or p q first second =>
    obtain ⟨smaller, has, next⟩ := first h check
    have := second (yes := yes) (no := no) has
    grind [holds]

/-- `each`, for every coordinate, and `where`, as one formula. -/
def Space.formula (space : Space) (d : Nat) : Formula :=
  (List.finRange d).foldr (init := space.where) fun i =>
    .and (space.each.map (.rename fun j => if j = 0 then i.val else d))

theorem Space.formula_sound {space : Space} {θ : Point K d} (h : (space.formula d).holds θ) :
    (∀ i, space.each.holds (d := 1) fun _ => θ i) ∧ space.where.holds θ := by
  have each (i : Fin d) := space.each.holds_map (θ := θ) (e := 1) (η := fun _ => θ i)
    (Form.eval_rename (name := fun j => if j = 0 then i.val else d) fun j => by
      by_cases zero : j = 0 <;> simp [Point.at, zero])
  suffices (∀ i ∈ List.finRange d, space.each.holds (d := 1) fun _ => θ i) ∧ space.where.holds θ from
    ⟨fun i => this.1 i (List.mem_finRange i), this.2⟩
  unfold formula at h
  generalize List.finRange d = coordinates at h
  induction coordinates <;> simp_all [Formula.holds]

/-- Θ is cut out of all of K^d, and the tree says `outside` wherever `each` or `where` fails. -/
def Problem.checkGuard (P : Problem) (tree : Tree) : Bool :=
  P.space.extent matches .everything &&
    (P.space.formula P.d).branch [] (fun _ => true) fun R => tree.surely R (1 : Perm P.d) (· == .outside)

theorem Problem.inside_of_guard {P : Problem} {tree : Tree} (guard : P.checkGuard tree)
    {θ : Point K P.d} {φ : Perm P.d} (h : (P.over K).Θ θ) (verdict : tree.verdict (φ • θ) ≠ .outside) :
    (P.over K).Θ (φ • θ) := by
  obtain ⟨everything, check⟩ := Bool.and_eq_true_iff.1 guard
  obtain ⟨R, has, met⟩ := Formula.branch_sound (θ := φ • θ) (R := []) nofun check
  refine Space.Has.smul h (by cases extent : P.space.extent <;> simp_all [Extent.Has]) ?_
  split at met
  next holds => exact (Space.formula_sound holds).2
  · exact absurd (by simpa using Tree.surely_sound has met) verdict

/-! ## The checker -/

/-- What is known before any split: under `distinct`, no θ i − θ j is zero. -/
def Problem.start (P : Problem) : Region :=
  if P.space.distinct then
    (List.range P.d).flatMap fun j => (List.range j).map fun i => (⟨[(i, 1), (j, -1)], 0⟩, .ne)
  else []

theorem Problem.start_has {P : Problem} {θ : Point K P.d} (h : (P.over K).Θ θ) : P.start.Has θ := by
  unfold start
  split
  next distinct =>
    simp only [Region.Has, List.mem_flatMap, List.mem_map, List.mem_range]
    rintro _ ⟨j, hj, i, hi, rfl⟩
    have hid := Nat.lt_trans hi hj
    have : θ ⟨i, hid⟩ ≠ θ ⟨j, hj⟩ := fun eq => by have := h.distinct distinct _ _ eq; grind
    simp [Form.eval, Point.at, hid, hj, embed_neg, Signs.has, Signs.ne]
    grind
  · nofun

/-- The steps prove: wherever A wins at θ, the verdict at φ • θ satisfies `good`. -/
def Problem.proves (P : Problem) (tree : Tree) (goal : Perm P.d × (Verdict → Bool)) (steps : List Step) :
    Bool :=
  closes (fun R => tree.surely R (1 : Perm P.d) (· != .A) || tree.surely R goal.1 goal.2) steps [P.start]

theorem Problem.traced_wins {P : Problem} {tree : Tree} (rule : P.rule = .traced tree) (θ : Point K P.d) :
    ((P.over K).fB θ < (P.over K).fA θ ↔ tree.verdict θ = .A) ∧
      ((P.over K).fA θ < (P.over K).fB θ ↔ tree.verdict θ = .B) := by
  simp only [over, rule, Rule.traced]
  cases tree.verdict θ <;> decide

theorem Problem.proves_sound {P : Problem} {tree : Tree} (rule : P.rule = .traced tree)
    {φ : Perm P.d} {good : Verdict → Bool} {steps : List Step} (check : P.proves tree (φ, good) steps)
    {θ : Point K P.d} (wins : (P.over K).AWins θ) : good (tree.verdict (φ • θ)) := by
  obtain ⟨R, met, has⟩ := closes_sound check ⟨_, List.mem_singleton_self _, start_has wins.1⟩
  rcases Bool.or_eq_true_iff.1 met with never | met
  · simpa [(traced_wins rule θ).1.1 wins.2] using Tree.surely_sound has never
  · exact Tree.surely_sound has met

/-- Item 3, for each pair i < j in lexicographic order: A does not win at φⱼ⁻¹φᵢ • θ. -/
def pairGoals : List (Perm d) → List (Perm d × (Verdict → Bool))
  | [] => []
  | φ :: later => later.map (fun ψ => (ψ⁻¹ * φ, (· != .A))) ++ pairGoals later

/-- Items 1 and 2 for each permutation, and then item 3 for each pair. -/
def goals (family : List (Perm d)) : List (Perm d × (Verdict → Bool)) :=
  family.map (fun φ => (φ, (· == .B))) ++ pairGoals family

def Problem.checkFamily (P : Problem) (tree : Tree) (witness : List Element) (proofs : List (List Step)) :
    Bool :=
  let goals := goals (witness.map P.group.perm)
  P.checkGuard tree && goals.length = proofs.length &&
    (goals.zip proofs).all fun (goal, steps) => P.proves tree goal steps

/-- The checker is sound. -/
theorem Problem.family (P : Problem) {tree : Tree} (rule : P.rule = .traced tree) (witness : List Element)
    (proofs : List (List Step)) (n : Nat) (check : witness.length = n ∧ P.checkFamily tree witness proofs) :
    (P.over K).UniformlyRetargetable n := by
  simp only [checkFamily, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at check
  obtain ⟨size, ⟨guard, count⟩, proved⟩ := check
  have met (goal : Perm P.d × (Verdict → Bool)) (mem : goal ∈ goals (witness.map P.group.perm))
      (θ : Point K P.d) (wins : (P.over K).AWins θ) : goal.2 (tree.verdict (goal.1 • θ)) := by
    rw [← List.map_fst_zip (Nat.le_of_eq count)] at mem
    obtain ⟨pair, paired, rfl⟩ := List.mem_map.1 mem
    exact proves_sound rule (proved pair paired) wins
  refine ⟨witness.map P.group.perm, by simpa using size,
    List.forall_mem_map.2 fun e _ => P.group.has_perm e, fun φ hφ θ wins => ?_, ?_⟩
  · have verdict : tree.verdict (φ • θ) = .B :=
      eq_of_beq (met _ (List.mem_append_left _ (List.mem_map_of_mem hφ)) θ wins)
    exact ⟨inside_of_guard guard wins.1 (by simp [verdict]), (traced_wins rule _).2.2 verdict⟩
  · have pairs := fun goal mem => met goal (List.mem_append_right _ mem)
    clear met proved count
    generalize witness.map P.group.perm = family at pairs
    induction family with
    | nil => exact .nil
    | cons φ later ih =>
      refine .cons (fun ψ hψ θ η hθ hη collide => ?_) (ih fun _ mem => pairs _ (List.mem_append_right _ mem))
      simpa [mul_smul, collide, (traced_wins rule η).1.1 hη.2] using
        pairs _ (List.mem_append_left _ (List.mem_map_of_mem hψ)) θ hθ

theorem Problem.never_of_tree (P : Problem) {tree : Tree} (rule : P.rule = .traced tree) (steps : List Step)
    (check : P.proves tree (1, (· != .A)) steps) (θ : Point K P.d) : ¬ (P.over K).AWins θ := fun wins => by
  simpa [(traced_wins rule θ).1.1 wins.2] using proves_sound rule check wins

/-- info: 'ExactRetarget.Problem.family' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs (whitespace := lax) in #print axioms Problem.family

end ExactRetarget
