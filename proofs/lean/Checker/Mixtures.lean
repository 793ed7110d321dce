import Checker.Points

/-!
# Spots that stand for distributions

In a space that is a `distribution`, a spot is a coded point, and two may stand for one parameter. In any other it stands
for itself.
-/

namespace ExactRetarget.Checker

open Spec Linear Lean.Grind

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f} {v : Point Rat f}

abbrev Masses (d : Nat) := List (Rat × Spot d)

noncomputable def mixture (xs : Masses d) : Parameter K d := fun q => (xs.map fun x => x.1 * atom x.2 q).sum

def massAt (xs : Masses d) (p : Spot d) : Rat := (xs.map fun x => if p = x.2 then x.1 else 0).sum

def Masses.of (atoms : List (Rat × Point Rat d)) : Masses d := atoms.map fun x => (x.1, .of x.2)

def Masses.move (φ : Perm d) (xs : Masses d) : Masses d := xs.map fun x => (x.1, moved φ x.2)

variable {xs ys : Masses d}

theorem mixture_of (atoms : List (Rat × Point Rat d)) :
    (fun p => (atoms.map fun (mass, x) => mass * single (x.embed : Point K d) p).sum) = mixture (.of atoms) := by
  funext p; simp [mixture, Masses.of, atom, Function.comp_def]

theorem act_mixture (φ : Perm d) (xs : Masses d) : φ.act (mixture xs : Parameter K d) = mixture (xs.move φ) := by
  funext q; simp only [mixture, Masses.move, List.map_map, Function.comp_def, ← act_atom]; rfl

theorem mixture_at (p : Spot d) : (mixture xs : Parameter K d) p.point.embed = massAt xs p := by
  refine congrArg _ (List.map_congr_left fun x _ => ?_)
  by_cases e : p = x.2
  · simp [atom, single, e]
  · simp [atom, single, e, mt Spot.ext e]

theorem mixture_support {q : Point K d} (h : mixture xs q ≠ 0) : ∃ x ∈ xs, q = x.2.point.embed := by
  induction xs with
  | nil => exact (h rfl).elim
  | cons x rest ih =>
    by_cases e : q = x.2.point.embed
    · exact ⟨x, List.mem_cons_self, e⟩
    · exact (ih (by simpa [mixture, atom, single, e, Rat.zero_add] using h)).imp fun _ h => ⟨List.mem_cons_of_mem _ h.1, h.2⟩

def alike (xs ys : Masses d) : Bool := xs.all (fun x => massAt xs x.2 = massAt ys x.2) && ys.all fun y => massAt xs y.2 = massAt ys y.2

theorem alike_iff : alike xs ys ↔ (mixture xs : Parameter K d) = mixture ys := by
  simp only [alike, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq, ← mixture_at (K := K)]
  refine ⟨fun h => funext fun q => ?_, fun e => by simp [e]⟩
  by_cases a : mixture xs q = 0
  · by_cases b : mixture ys q = 0
    · rw [a, b]
    · obtain ⟨y, m, rfl⟩ := mixture_support b; exact h.2 y m
  · obtain ⟨x, m, rfl⟩ := mixture_support a; exact h.1 x m

/-- Its points differ, and each has some mass. -/
def Proper (xs : Masses d) : Prop := (xs.map (·.2)).Nodup ∧ ∀ x ∈ xs, 0 < x.1 ∧ massAt xs x.2 = x.1

instance : Decidable (Proper xs) := by unfold Proper; infer_instance

noncomputable def expected (xs : Masses d) (a : Point K d → K) : K := (xs.map fun x => embed x.1 * a x.2.point.embed).sum

theorem favours_mixture (proper : Proper xs) (a b : Point K d → K) (w) :
    Favours a b (mixture xs) w ↔ w = winner (expected xs a) (expected xs b) := by
  have these : Atoms (mixture xs : Parameter K d) (xs.map (·.2.point.embed)) :=
    ⟨List.pairwise_map.2 ((List.pairwise_map.1 proper.1).imp fun ne e => ne (Spot.ext (Point.embed_inj.1 e))), fun q =>
      ⟨fun found => by
        obtain ⟨x, m, rfl⟩ := List.mem_map.1 found
        rw [mixture_at, (proper.2 x m).2]; exact Rat.ne_of_gt (proper.2 x m).1,
      fun h => let ⟨x, m, e⟩ := mixture_support h; List.mem_map.2 ⟨x, m, e.symm⟩⟩⟩
  have sums {atoms} (h : Atoms (mixture xs : Parameter K d) atoms) (a : Point K d → K) :
      (atoms.map fun p => embed (mixture xs p) * a p).sum = expected xs a := by
    rw [sum_permuted ((List.perm_ext_iff_of_nodup h.1 these.1).2 fun q => (h.2 q).trans (these.2 q).symm), List.map_map]
    exact congrArg _ (List.map_congr_left fun x m => by simp only [Function.comp, mixture_at, (proper.2 x m).2])
  exact ⟨fun ⟨_, h, e⟩ => by rwa [sums h, sums h] at e, fun e => ⟨_, these, by rwa [sums these, sums these]⟩⟩

/-! ## Coded points -/

def decoded (atoms : List (Rat × Point Rat d)) (p : Spot d) : Masses d :=
  atoms.map fun (mass, x) => (mass, .of fun i => if h : (p.point i).num.toNat < d then x ⟨_, h⟩ else 0)

theorem decoded_moved (atoms) (φ : Perm d) (p) : decoded atoms (moved φ p) = (decoded atoms p).move φ := by
  simp only [decoded, Masses.move, moved, List.map_map, Function.comp_def, Spot.point_of]; rfl

def codeOf (atoms : List (Rat × Point Rat d)) : Spot d :=
  .of fun i => ((List.finRange d).findIdx fun k => atoms.all fun (_, x) => x k == x i : Nat)

/-- The codes of the listed distribution's orbit. -/
def codes (gens : Option (List (Perm d))) (atoms : List (Rat × Point Rat d)) : Option (Bag (Spot d)) :=
  if decoded atoms (codeOf atoms) = .of atoms then orbitOf gens (codeOf atoms) else none

theorem codes_complete {gens} {atoms : List (Rat × Point Rat d)} {all} (h : codes gens atoms = some all) (θ : Parameter K d) :
    (∃ φ, InGroup gens φ ∧ θ = φ.act (mixture (.of atoms))) ↔ ∃ p ∈ all, θ = mixture (decoded atoms p) := by
  obtain ⟨e, h⟩ := Option.ite_none_right_eq_some.1 h
  simp only [mem_orbitOf h, ← e, act_mixture, ← decoded_moved]
  exact ⟨fun ⟨φ, m, e⟩ => ⟨_, ⟨φ, m, rfl⟩, e⟩, fun ⟨_, ⟨φ, m, a⟩, e⟩ => ⟨φ, m, a ▸ e⟩⟩

/-! ## Either kind of space -/

def atomsOf (P : Problem d f) : Option (List (Rat × Point Rat d)) :=
  if let .distribution atoms := P.space.candidates then some atoms else none

theorem atomsOf_some {atoms} (h : atomsOf P = some atoms) : P.space.candidates = .distribution atoms := by
  unfold atomsOf at h; split at h <;> cases h; assumption

noncomputable def stands (P : Problem d f) (p : Spot d) : Parameter K d := (atomsOf P).elim (atom p) (mixture <| decoded · p)

theorem act_stands (φ : Perm d) (p) : φ.act (stands P p : Parameter K d) = stands P (moved φ p) := by
  unfold stands; cases atomsOf P <;> simp only [Option.elim, act_atom, act_mixture, decoded_moved]

/-- What `admits` needs, listed once. -/
def candidates (P : Problem d f) : Result (Test d) :=
  match atomsOf P with
  | none => candidate P
  | some atoms => match codes P.generators atoms with
    | some all => .ok { run := fun p => p ∈ all || all.toList.any fun q => alike (decoded atoms p) (decoded atoms q), listed := all.size }
    | none => .error (.unconfirmed "the space is too large to list")

def admits (P : Problem d f) (test : Test d) (v : Point Rat f) (p : Spot d) : Bool :=
  (atomsOf P).elim (member P test v p) fun atoms =>
    let xs := decoded atoms p
    xs.all (fun x => massAt xs x.2 = 0 || filtered P.space v x.2.point) && test.run p

theorem admits_iff {test} (h : candidates P = .ok test) (p : Spot d) :
    P.space.Holds (InGroup P.generators) (v.embed : Point K f) (stands P p) ↔ admits P test v p := by
  unfold candidates at h
  cases e : atomsOf P <;> simp only [e, stands, admits, Option.elim] at h ⊢
  · exact member_iff h p
  split at h <;> cases h
  rename_i all found
  simp only [Space.Holds, atomsOf_some e, mixture_of, codes_complete found, Bool.and_eq_true, List.all_eq_true, Bool.or_eq_true,
    List.any_eq_true, decide_eq_true_eq, alike_iff (K := K), ← filtered_iff (K := K), ← mixture_at (K := K)]
  refine and_congr ⟨fun h x _ => Classical.or_iff_not_imp_left.2 (h _), fun h q mass => ?_⟩ ⟨.inr, fun h => h.elim (⟨p, ·, rfl⟩) id⟩
  obtain ⟨x, m, rfl⟩ := mixture_support mass
  exact (h x m).resolve_left mass

def winnerOver (P : Problem d f) (v : Point Rat f) (xs : Masses d) : Option Winner :=
  match P.rule with
  | .listed seen => agreed ((seen.filter fun row => alike xs (.of row.1) && same v row.2.1).map (·.2.2))
  | .score .. | .bandit _ =>
    if Proper xs then Fork.run do
      let leads ← forEach (fun x => do return (← leadFork P (numbers P.rule.usesExp x.2.point v)).scale x.1) xs
      winnerOf (summed leads) (.number 0)
    else none
  | _ => none

def winnerFor (P : Problem d f) (v : Point Rat f) (p : Spot d) : Option Winner :=
  (atomsOf P).elim (winnerAt P v p) fun atoms => winnerOver P v (decoded atoms p)

/-- How many parameters these stand for. -/
def howMany (P : Problem d f) (points : List (Spot d)) : Nat :=
  (atomsOf P).elim points.length fun atoms =>
    ((points.map (decoded atoms)).foldr (fun xs kept => if kept.any (alike xs) then kept else xs :: kept) []).length

theorem howMany_counts {points : List (Spot d)} (distinct : points.Nodup) : ∃ all : List (Parameter K d),
    all.Nodup ∧ all.length = howMany P points ∧ ∀ η, η ∈ all ↔ ∃ q ∈ points, η = stands P q := by
  unfold howMany stands
  cases atomsOf P <;> simp only [Option.elim]
  · exact ⟨points.map atom, List.pairwise_map.2 (distinct.imp (mt atom_inj.1)), List.length_map _, by simp [eq_comm]⟩
  refine ⟨List.map mixture _, and_left_comm.1 ⟨List.length_map _, ?_⟩⟩
  clear distinct
  induction points with
  | nil => simp
  | cons p rest ih =>
    rw [List.map_cons, List.foldr_cons]
    generalize List.foldr _ _ _ = kept at ih ⊢
    simp only [List.mem_cons, exists_eq_or_imp, ← ih.2]
    split <;> rename_i h <;> simp only [List.any_eq_true, alike_iff (K := K)] at h
    · obtain ⟨x, m, e⟩ := h
      exact ⟨ih.1, fun η => ⟨.inr, fun h => h.elim (fun h => List.mem_map.2 ⟨x, m, (h.trans e).symm⟩) id⟩⟩
    · exact ⟨List.nodup_cons.2 ⟨fun m => let ⟨x, m, e⟩ := List.mem_map.1 m; h ⟨x, m, e.symm⟩, ih.1⟩, fun _ => List.mem_cons⟩

variable [Exp K]

theorem wins_mixture (proper : Proper xs) (averaged : P.rule matches .score .. | .bandit _) (v : Point K f) (w) :
    P.rule.Wins P.options v (mixture xs) w ↔ w = winner (expected xs (shares P v · |>.1)) (expected xs (shares P v · |>.2)) := by
  cases e : P.rule <;> simp only [e, Rule.Wins, shares, favours_mixture proper, reduceCtorEq] at averaged ⊢

theorem winnerFor_iff (laws : P.rule.usesExp → ExpLaws K) {p w} (h : winnerFor P v p = some w) (w') :
    P.rule.Wins P.options (v.embed : Point K f) (stands P p) w' ↔ w' = w := by
  cases e : atomsOf P <;> simp only [e, stands, winnerFor, Option.elim] at h ⊢
  · exact wins_iff laws h w'
  unfold winnerOver at h
  split at h <;> rename_i rule
  case h_4 => cases h
  case h_1 =>
    simp only [rule, Rule.Wins, mixture_of, ← mem_agreed h, List.mem_map, List.mem_filter, Bool.and_eq_true, same_iff, Point.embed_inj,
      alike_iff (K := K)]
    exact ⟨fun ⟨_, _, m, e, h⟩ => ⟨_, ⟨m, h, e⟩, rfl⟩, fun ⟨(x, a, b), ⟨m, h, e⟩, hw⟩ => ⟨x, a, hw ▸ m, e, h⟩⟩
  all_goals
    obtain ⟨proper, h⟩ := Option.ite_none_right_eq_some.1 h
    obtain ⟨leads, a, b⟩ := Fork.gives_bind.1 (Fork.run_gives (θ := (⟨Fin.elim0, laws⟩ : Place K 0 _)) h)
    rw [wins_mixture proper (by rw [rule]), ← winnerOf_gives b, ← winner_sub, expected, expected, ← sum_minus, value_summed,
      forEach_values a fun x F h => ?_]
    · rfl
    obtain ⟨_, c, rfl⟩ := Fork.gives_bind.1 h
    rw [Form.value_scale, leadFork_gives (numbers_read laws _) c]
    simp only [AddCommGroup.sub_eq_add_neg, Semiring.left_distrib, Ring.mul_neg]

end ExactRetarget.Checker
