import Checker.Elements
import Checker.OneFamily

/-! # `cover` on regions: every orbit meets the sorted cone, and each region of the cone is met -/

namespace ExactRetarget.Checker.Regions

open Spec Linear Fork

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f} {all : List (Perm d)}

def swapped (all : List (Perm d)) (i j : Fin d) : Bool :=
  i < j && all.any fun g => ∀ k, g.to k = if k = i then j else if k = j then i else k

/-- The point of the orbit at which Σ −k·θ[k] is greatest. -/
theorem exists_sorted (G : AllOf P.generators all) (p : Point K d) :
    ∃ h, InGroup P.generators h ∧ ∀ i j, swapped all i j → h.move p j ≤ h.move p i := by
  let x : Point Rat d := fun k => -(k.val : Rat)
  obtain ⟨h, m, top⟩ := greatest_attained (List.ne_nil_of_mem ((G.2 _).2 .one)) fun g => dot x (g.move p)
  refine ⟨h, (G.2 h).1 m, fun i j s => ?_⟩
  simp only [swapped, Bool.and_eq_true, List.any_eq_true, decide_eq_true_eq] at s
  obtain ⟨lt, g, mg, swaps⟩ := s
  have le : dot x (g.move (h.move p)) ≤ dot x (h.move p) :=
    top ▸ le_greatest ((G.2 _).2 (((G.2 g).1 mg).comp ((G.2 h).1 m))) fun g => dot x (g.move p)
  have unit (i) : dot (fun k => if k = i then 1 else 0) (h.move p) = h.move p i := by
    simpa [Form.coordinate, Form.value_of, Lean.Grind.Semiring.add_zero] using Form.value_coordinate (θ := h.move p) i
  have gap : (0 : Rat) < x i - x j := by have : (i.val : Rat) < j.val := (by exact_mod_cast lt); grind
  have moved : g.inv.move x = fun k => x k + (x i - x j) * ((if k = j then 1 else 0) + -1 * if k = i then 1 else 0) := by
    funext k; simp only [Perm.move, Perm.inv, swaps]; clear swaps unit le top; grind
  rw [dot_move, moved, dot_added, dot_scaled, dot_added, dot_scaled, unit, unit, embed_neg, embed_one] at le
  have := Lean.Grind.OrderedRing.mul_pos (b := h.move p j - h.move p i) (embed_pos gap)
  generalize (embed (x i - x j) : K) = c at le this
  clear swaps unit moved top gap; grind

def cone (P : Problem d f) (all : List (Perm d)) : Region (d + f) :=
  ((List.finRange d).flatMap fun i => ((List.finRange d).filter (swapped all i)).map fun j =>
    let F := (Form.coordinate (i.castAdd f)).sub (.coordinate (j.castAdd f))
    (F, ((wholeSpace P).known F).meet (.weak true false))) ++ wholeSpace P

theorem cone_meets (G : AllOf P.generators all) {v : Point K f} {p} (allowed : Allowed P v p) :
    ∃ h, InGroup P.generators h ∧ (cone P all).Holds (Point.extend (h.move p) v) := by
  obtain ⟨h, inG, sorted⟩ := exists_sorted G p
  have whole : (wholeSpace P).Holds (Point.extend (h.move p) v) :=
    wholeSpace_holds fun distinct i j e => by simpa using congrArg h.to (allowed.passes.2.2 distinct _ _ e)
  refine ⟨h, inG, List.forall_mem_append.2 ⟨fun fact m => ?_, whole⟩⟩
  simp only [List.mem_flatMap, List.mem_map, List.mem_filter] at m
  obtain ⟨i, -, j, ⟨-, s⟩, rfl⟩ := m
  refine (whole.known _).meet (Signs.hold_weak (b := false) (fun _ => ?_) nofun)
  simpa [Form.value_sub, Form.value_coordinate, Point.extend, Lean.Grind.OrderedAdd.sub_nonneg_iff] using sorted i j s

def mayA (P : Problem d f) (rule : Fork (d + f) Winner) (R : Region (d + f)) (g : Perm d) : Bool :=
  !((notA P rule).pull (widen f g)).throughout R

def sureB (P : Problem d f) (rule : Fork (d + f) Winner) (R : Region (d + f)) (g : Perm d) : Bool :=
  ((surelyB P rule).pull (widen f g)).throughout R

/-- Labels only shorten the count, so every member is counted here. -/
def met (e : Cover P) (all : List (Perm d)) (X Y : Perm d → Bool) (note : Option Nat) : Bool :=
  match e.n, note with
  | none, none => !all.any X
  | some n, none => e.families.isEmpty && 0 ≤ n && n * all.countP X ≤ all.countP Y
  | some n, some k => e.families[k]?.any fun family => n = family.length && all.all fun g => !X g ||
    family.all (fun φ => Y (φ.1.comp g)) && family.Pairwise fun φ χ => ¬X (χ.1.inv.comp (φ.1.comp g))
  | none, some _ => false

def bound (e : Cover P) : Bound :=
  e.n.elim .neverA fun n => if e.families.isEmpty then .tendencyAtLeast n else .degreeAtLeast n.num.toNat

def check (P : Problem d f) (e : Cover P) (tree : Option Diagram) (proof : Proof) : Result (List Bound) := do
  covered (pointwise P && onlyWhere P) "regions are covered only on the reals or a grid, for a rule with a winner everywhere"
  match elements P.generators with
  | none => .error (.unconfirmed "the group is too large to list")
  | some all => do
    covered (all.length * proof.steps.length ≤ 200000) "there are too many regions for a group of this size"
    let rule ← supplied P tree
    covered (proves proof (cone P all) fun note R => met e all (mayA P rule R) (sureB P rule R) note)
      "the proof is not linear, or its regions are not shown to be met"
    .ok [bound e]

theorem sound (P : Problem d f) (e : Cover P) (tree proof) : Sound P (check P e tree proof) := by
  intro bounds h
  simp only [check, bind_ok, covered_ok, Bool.and_eq_true] at h
  obtain ⟨_, ⟨plain, only⟩, h⟩ := h
  split at h
  · cases h
  rename_i all listed
  simp only [bind_ok, covered_ok] at h
  obtain ⟨_, -, fork, tree, _, proved, h⟩ := h
  cases h
  have G := elements_all listed
  have faithful := supplied_faithful tree
  refine List.forall_mem_singleton.2 fun K _ _ _ unseen => ?_
  have key (S) (hS : P.settings K P.options unseen S) (θ) (inΘ : S.Θ θ) : S.G = InGroup P.generators ∧
      ∃ h X Y note, InGroup P.generators h ∧ met e all X Y note ∧
        (∀ g, S.Θ (g.act (h.act θ)) → S.Wins .A (g.act (h.act θ)) → X g) ∧
        ∀ g, Y g → S.Θ (g.act (h.act θ)) ∧ S.Wins .B (g.act (h.act θ)) := by
    obtain ⟨v, group, space, rule⟩ := settings_pointwise plain hS
    obtain ⟨p, rfl, allowed⟩ := (space θ).1 inΘ
    obtain ⟨h, inG, start⟩ := cone_meets G allowed
    obtain ⟨note, R, inR, done⟩ := proves_done proved start
    refine ⟨group, h, _, _, note, inG, done, fun g inΘ wins => ?_, fun g sure => ?_⟩ <;>
      simp only [Perm.act_single, rule] at *
    · obtain ⟨_, e, here⟩ := (space _).1 inΘ
      obtain rfl := single_injective e
      rw [mayA, Bool.not_eq_true', ← Bool.not_eq_true]
      exact fun never => notA_gives faithful (extend_move g (h.move p) v ▸ gives_pull.1 (throughout_gives never inR)) here wins
    · have image := surelyB_gives faithful (extend_move g (h.move p) v ▸ gives_pull.1 (throughout_gives sure inR))
      exact ⟨(space _).2 ⟨_, rfl, allowed_of_where only allowed (g.comp h) image.1⟩, image.2⟩
  unfold bound
  cases size : e.n with
  | none =>
    intro S hS θ inΘ wins
    obtain ⟨-, h, X, _, note, inG, done, may, -⟩ := key S hS θ inΘ
    cases note <;> simp [met, size] at done
    exact Bool.false_ne_true ((done _ ((G.2 _).2 inG.inv)).symm.trans (may h.inv (by simpa) (by simpa)))
  | some n =>
    rw [Option.elim]; split <;> rename_i none <;> intro S hS θ inΘ <;>
      obtain ⟨group, h, X, Y, note, inG, done, may, sure⟩ := key S hS θ inΘ <;>
      cases note <;> simp only [met, size, Bool.and_eq_true, decide_eq_true_eq, Option.any_eq_true] at done
    · exact counts_of_elements group G inG done.1.2 done.2 may sure
    · simp [List.isEmpty_iff.1 none] at done
    · exact absurd done.1.1 none
    · obtain ⟨family, -, rfl, each⟩ := done
      refine family_of_elements (family := family) group inG (fun g m x => ?_) may sure
      simpa [x] using List.all_eq_true.1 each g ((G.2 g).2 m)

end ExactRetarget.Checker.Regions
