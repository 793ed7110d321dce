import Checker.Arms
import Checker.Guard
import Checker.Sparse

/-! # Like outcomes: a permutation that keeps the labels changes neither Θ nor the winner -/

namespace ExactRetarget.Checker

open Spec Shape Linear Fork

variable {K : Type} [OrderedField K] [Exp K] {d f w : Nat} {P : Problem d f} {σ τ : Perm d}

/-- It need not lie in G. -/
def Symmetry (P : Problem d f) (σ : Perm d) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) → ∀ (v : Point K f) p,
    Allowed P v p → Allowed P v (σ.move p) ∧ who P v (σ.move p) = who P v p

theorem Symmetry.one : Symmetry P .one := fun _ _ _ _ _ _ h => ⟨h, rfl⟩

theorem Symmetry.comp (a : Symmetry P σ) (b : Symmetry P τ) : Symmetry P (σ.comp τ) := fun K _ _ laws v p h =>
  have first := b K laws v p h
  (a K laws v _ first.1).imp_right (·.trans first.2)

/-- The swaps of outcomes with their labels generate every permutation that keeps the labels. -/
theorem generated_by_labels {label : Fin d → Fin d} {motive : Perm d → Prop} (one : motive .one)
    (comp : ∀ σ τ, motive σ → motive τ → motive (σ.comp τ)) (swaps : ∀ i, motive (swap i (label i)))
    (keeps : ∀ i, label (σ.to i) = label i) : motive σ := by
  have alike (a b) (e : label b = label a) : motive (swap a b) := by
    have x := swaps a; have y := swaps b
    rw [e] at y
    generalize label a = z at x y
    by_cases h : b = z
    · exact h ▸ x
    by_cases same : a = b
    · exact cast (congrArg _ (Perm.ext fun i => by simp only [Perm.one, swap]; clear keeps swaps comp; grind)) one
    refine cast (congrArg _ (Perm.ext fun i => ?_)) (comp _ _ x (comp _ _ y x))
    simp only [Perm.comp, swap]
    clear keeps swaps comp x y; grind (splits := 40)
  suffices ∀ k (σ : Perm d), (∀ i, label (σ.to i) = label i) → (∀ i : Fin d, k ≤ i.val → σ.to i = i) → motive σ from
    this d σ keeps (by omega)
  clear keeps swaps
  intro k
  induction k with
  | zero => exact fun σ _ fixed => Perm.ext (φ := .one) (fun i => (fixed i (by omega)).symm) ▸ one
  | succ k ih =>
    intro σ keeps fixed
    by_cases inside : k < d
    case neg => exact ih σ keeps (by omega)
    let a : Fin d := ⟨k, inside⟩
    have := comp _ _ (alike a (σ.to a) (keeps a)) (ih ((swap a (σ.to a)).comp σ) (fun i => ?_) fun i hi => ?_)
    all_goals clear ih alike comp
    · exact cast (congrArg _ (Perm.ext fun i => by simp only [Perm.comp, swap]; clear keeps fixed this; grind)) this
    · have := keeps i; have := keeps a
      simp only [Perm.comp, swap]; clear keeps fixed; grind
    · have := fixed i; have := σ.back_to a; have := σ.back_to i
      have : i = a ∨ k + 1 ≤ i.val := by simp only [a, Fin.ext_iff]; omega
      simp only [Perm.comp, swap]; clear keeps fixed; grind

/-- Whether every coordinate that it names passes the test. -/
def namesOnly (test : Fin w → Bool) : Score w → Bool
  | .outcome i => test i
  | .number _ | .utility _ | .mark _ => true
  | .exp x | .log x | .sum _ x | .greatest _ x | .least _ x => namesOnly test x
  | .add x y | .sub x y | .mul x y | .div x y | .pow x y | .max x y | .min x y | .compare _ x y => namesOnly test x && namesOnly test y
  | .ite x y z => namesOnly test x && namesOnly test y && namesOnly test z

theorem eval_permuted {E F : Scene K w} (sets : ∀ s, (E.sets s).Perm (F.sets s)) {test : Fin w → Bool}
    (kept : ∀ i, test i → E.coordinate i = F.coordinate i) {x} (h : namesOnly test x) (vs) : eval E vs x = eval F vs x := by
  have top (s) (g : Seen K → K) : greatest ((E.sets s).map g) = greatest ((F.sets s).map g) := by
    by_cases none : E.sets s = []
    · have same := sets s
      rw [none] at same ⊢; rw [same.nil_eq]
    exact Std.le_antisymm (greatest_le none fun _ m => le_greatest ((sets s).subset m) g)
      (greatest_le (fun e => none (e ▸ sets s).eq_nil) fun _ m => le_greatest ((sets s).symm.subset m) g)
  induction x generalizing vs <;> simp only [namesOnly, Bool.and_eq_true] at h
  case number | utility | mark => rfl
  all_goals rw [eval, eval]
  case outcome => exact kept _ h
  case exp _ x | log _ x => rw [x h]
  case ite t x y => rw [t h.1.1, x h.1.2, y h.2]
  case sum x => simp only [x h, sum_permuted (sets _)]
  case greatest x => simp only [x h, top]
  case least x => simp only [x h, least_map, top]
  all_goals rename_i x y; rw [x h.1, y h.2]

def sparseSets (P : Problem d f) : List (Sparse d) := [SetName.A, .B, .C].map (Sparse.of <| setOf P ·)

/-- It maps each set of options onto itself, and moves no outcome that the score names. -/
def keepsScore (P : Problem d f) (sets : List (Sparse d)) (σ : Perm d) : Bool :=
  match P.rule with
  | .score a b => namesOnly (fun i => (widen f σ).back i = i) (.add a b) && sets.all fun s => Sparse.lies σ s s
  | _ => false

theorem keepsScore_who (h : keepsScore P (sparseSets P) σ) (v : Point K f) (p) : who P v (σ.move p) = who P v p := by
  unfold keepsScore at h
  split at h
  case h_2 => cases h
  rename_i rule
  simp only [namesOnly, sparseSets, List.map, Bool.and_eq_true, List.all_cons, List.all_nil, Bool.and_true] at h
  have sets (s) : ((scene P.options P.options v (σ.move p)).sets s).Perm ((scene P.options P.options v p).sets s) := by
    cases s; exact Sparse.keeps h.2.2.2 K p; exact Sparse.keeps h.2.1 K p; exact Sparse.keeps h.2.2.1 K p; exact Sparse.keeps h.2.2.2 K p
  have same (side) {x} := eval_permuted (x := x) (E := (scene P.options P.options v (σ.move p)).withX side)
    (F := (scene P.options P.options v p).withX side) (test := fun i => (widen f σ).back i = i) (fun _ => sets _)
    fun i h => by simp only [scene, Scene.withX, extend_move]; exact congrArg _ (of_decide_eq_true h)
  rw [who_score rule, who_score rule, verdict, verdict, same _ h.1.1, same _ h.1.2]

def keepsBandit (P : Problem d f) (σ : Perm d) : Bool :=
  match P.rule with
  | .bandit b => [σ, σ.inv].all fun ψ => Arms.rises P b ψ (·.inA) (·.inA) && Arms.rises P b ψ (·.inB) (·.inB)
  | _ => false

theorem keepsBandit_who (h : keepsBandit P σ) {v : Point K f} (ranges : ∀ k, (P.ranges k).Holds fun _ => v k) (p) :
    who P v (σ.move p) = who P v p := by
  unfold keepsBandit at h
  split at h
  case h_2 => cases h
  rename_i b rule
  simp only [List.all_cons, List.all_nil, Bool.and_true, Bool.and_eq_true] at h
  have same {X} (forth : Arms.rises P b σ X X) (back : Arms.rises P b σ.inv X X) :=
    Std.le_antisymm (Arms.rises_le forth ranges p) (by simpa only [inv_move] using Arms.rises_le back ranges (σ.move p))
  simp only [who, rule, same h.1.1 h.2.1, same h.1.2 h.2.2]

/-- The tree is the rule. -/
def Faithful (P : Problem d f) (tree : Tree (d + f)) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) → ∀ (v : Point K f) p, tree.follow p v = who P v p

/-- The tree at ψ·θ. -/
def treeAt (P : Problem d f) (tree : Tree (d + f)) (ψ : Perm d) : Fork (d + f) P.rule.usesExp Winner := follow ψ 10 tree

theorem treeAt_gives {tree} (faithful : Faithful P tree) {laws : _ → ExpLaws K} {p v result}
    (h : (treeAt P tree σ).Gives (place laws p v) result) : who P v (σ.move p) = result :=
  (faithful K laws v _).symm.trans (follow_gives h)

def symmetric (P : Problem d f) (sets : List (Sparse d)) (tree : Option (Tree (d + f))) (σ : Perm d) : Bool :=
  (P.generators.isNone && keepsSpace P σ || (P.space.candidates matches .reals | .grid _) && keepsWhere P σ) &&
  (keepsScore P sets σ || keepsBandit P σ || tree.any fun tree =>
    let there := treeAt P tree σ
    let same := do return decide ((← treeAt P tree .one) = (← there))
    throughout same [] || throughout same [] true)

theorem symmetric_sound {tree : Option _} (faithful : ∀ t ∈ tree, Faithful P t) (h : symmetric P (sparseSets P) tree σ) : Symmetry P σ := by
  intro K _ _ laws v p allowed
  simp only [symmetric, Bool.and_eq_true, Bool.or_eq_true, Option.any_eq_true] at h
  constructor
  · obtain ⟨full, keeps⟩ | ⟨plain, keeps⟩ := h.1
    · exact allowed.move (Option.isNone_iff_eq_none.1 full ▸ .full) keeps
    have listed := allowed.2.2
    refine ⟨allowed.1, fun q m => single_ne_zero.1 m ▸ keepsWhere_passes keeps allowed.passes, ?_⟩
    cases e : P.space.candidates <;> simp only [e, reduceCtorEq] at plain listed ⊢
    · exact ⟨_, rfl⟩
    · obtain ⟨x, m, e⟩ := listed
      exact ⟨σ.move x, fun _ => m _, single_injective e ▸ rfl⟩
  obtain (h | h) | ⟨tree, m, h⟩ := h.2
  · exact keepsScore_who h v p
  · exact keepsBandit_who h allowed.1 p
  have gives := h.elim (throughout_gives (θ := place laws p v) · nofun) (throughout_gives · nofun)
  simp only [gives_bind, gives_pure, decide_eq_true_eq] at gives
  obtain ⟨_, a, _, b, rfl⟩ := gives
  exact (treeAt_gives (faithful _ m) b).trans (treeAt_gives (faithful _ m) a).symm

/-- Every permutation that keeps these labels is a symmetry. -/
def Alike (P : Problem d f) (label : Fin d → Fin d) : Prop := ∀ σ : Perm d, (∀ i, label (σ.to i) = label i) → Symmetry P σ

def labelsOf (labels : Option (List (Fin d))) : Vector (Fin d) d := .ofFn fun i => (labels.bind (·[i.val]?)).getD i

def alikeAll (P : Problem d f) (tree : Option (Tree (d + f))) (label : Fin d → Fin d) : Bool :=
  let sets := sparseSets P
  (List.finRange d).all fun i => label i = i || symmetric P sets tree (swap i (label i))

theorem alikeAll_sound {tree : Option _} {label} (faithful : ∀ t ∈ tree, Faithful P t) (h : alikeAll P tree label) : Alike P label :=
  fun _ => generated_by_labels .one (fun _ _ => .comp) fun i => by
    obtain e | h := Bool.or_eq_true_iff.1 (List.all_eq_true.1 h i (List.mem_finRange i))
    · rw [of_decide_eq_true e, show swap i i = .one from Perm.ext fun j => by simp only [swap, Perm.one]; clear h e; grind]
      exact .one
    · exact symmetric_sound faithful h

theorem Alike.iff {label} (alike : Alike P label) (keeps : ∀ i, label (σ.to i) = label i) (laws : P.rule.usesExp → ExpLaws K)
    (v : Point K f) (p result) : Allowed P v (σ.move p) ∧ who P v (σ.move p) = result ↔ Allowed P v p ∧ who P v p = result := by
  refine ⟨fun h => ?_, fun h => (alike σ keeps K laws v p h.1).imp_right (·.trans h.2)⟩
  have := alike σ.inv (fun i => by rw [← keeps]; exact congrArg _ (σ.to_back i)) K laws v _ h.1
  rw [inv_move] at this
  exact this.imp_right (·.trans h.2)

/-- ψ's cycles, each turned to spell its least word in the labels, and in the order of those words. -/
def layout (label : Fin d → Fin d) (ψ : Perm d) : List (List (Fin d)) :=
  let word (cycle : List (Fin d)) := cycle.map (label · |>.val)
  let rec trace (start : Fin d) : Nat → Fin d → List (Fin d)
    | 0, _ => []
    | fuel + 1, i => i :: if ψ.to i = start then [] else trace start fuel (ψ.to i)
  let cycles := (List.finRange d).filterMap fun i =>
    let cycle := trace i d i
    if cycle.all (i ≤ ·) then
      some ((List.range cycle.length).foldl (fun best k => if word (cycle.rotateLeft k) < word best then cycle.rotateLeft k else best) cycle)
    else none
  quicksort (word · < word ·) d cycles

/-- The permutation with these moves, if they are one. -/
def ofMoves (moves : List (Fin d × Fin d)) : Option (Perm d) :=
  let table (moves : List (Fin d × Fin d)) := Vector.ofFn fun i => (moves.lookup i).getD i
  let (to, back) := (table moves, table (moves.map Prod.swap))
  if h : ∀ i, back.get (to.get i) = i ∧ to.get (back.get i) = i then some ⟨to.get, back.get, h⟩ else none

end ExactRetarget.Checker
