import Checker.OneFamily
import Checker.Subgroup

/-! # `cover` on regions: every orbit meets the sorted cone, and each region of the cone is met -/

namespace ExactRetarget.Checker.Regions

open Spec Linear Fork

variable {K : Type} [OrderedField K] [Exp K] {d f : Nat} {P : Problem d f} {gens : Option (List (Perm d))} {all : List (Perm d)}

def swapped (all : List (Perm d)) (i j : Fin d) : Bool :=
  i < j && all.any fun g => ∀ k, g.to k = if k = i then j else if k = j then i else k

omit [Exp K] in
/-- The point of the orbit at which Σ −k·θ[k] is greatest. -/
theorem exists_sorted (G : AllOf gens all) (p : Point K d) :
    ∃ h, InGroup gens h ∧ ∀ i j, swapped all i j → h.move p j ≤ h.move p i := by
  let x : Point Rat d := fun k => -(k.val : Rat)
  obtain ⟨h, m, top⟩ := greatest_attained (List.ne_nil_of_mem ((G.2 _).2 .one)) fun g => dot x (g.move p)
  refine ⟨h, (G.2 h).1 m, fun i j s => ?_⟩
  simp only [swapped, Bool.and_eq_true, List.any_eq_true, decide_eq_true_eq] at s
  obtain ⟨lt, g, mg, swaps⟩ := s
  have le : dot x (g.move (h.move p)) ≤ dot x (h.move p) :=
    top ▸ le_greatest ((G.2 _).2 (((G.2 g).1 mg).comp ((G.2 h).1 m))) fun g => dot x (g.move p)
  have unit (i) : dot (fun k => if k = i then 1 else 0) (h.move p) = h.move p i := dot_unit i _
  have gap : (0 : Rat) < x i - x j := by have : (i.val : Rat) < j.val := (by exact_mod_cast lt); grind
  have moved : g.inv.move x = fun k => x k + (x i - x j) * ((if k = j then 1 else 0) + -1 * if k = i then 1 else 0) := by
    funext k; simp only [Perm.move, Perm.inv, swaps]; clear swaps unit le top; grind
  rw [dot_move, moved, dot_added, dot_scaled, dot_added, dot_scaled, unit, unit, embed_neg, embed_one] at le
  have := Lean.Grind.OrderedRing.mul_pos (b := h.move p j - h.move p i) (embed_pos gap)
  generalize (embed (x i - x j) : K) = c at le this
  clear swaps unit moved top gap; grind

def cone {L} (P : Problem d f) (all : List (Perm d)) : Region (d + f) L :=
  ((List.finRange d).flatMap fun i => ((List.finRange d).filter (swapped all i)).map fun j =>
    (gap i j, ((wholeSpace (L := L) P).given (gap i j)).meet (.weak true false))) ++ wholeSpace P

theorem cone_meets {L} (laws : L = true → ExpLaws K) (G : AllOf gens all) {v : Point K f} {p} (allowed : Allowed P v p) :
    ∃ h, InGroup gens h ∧ (cone P all).Holds (place laws (h.move p) v) := by
  obtain ⟨h, inG, sorted⟩ := exists_sorted G p
  have whole : (wholeSpace P).Holds (place laws (h.move p) v) :=
    wholeSpace_holds fun distinct i j e => by simpa using congrArg h.to (allowed.passes.2.2 distinct _ _ e)
  refine ⟨h, inG, List.forall_mem_append.2 ⟨fun fact m => ?_, whole⟩⟩
  simp only [List.mem_flatMap, List.mem_map, List.mem_filter] at m
  obtain ⟨i, -, j, ⟨-, s⟩, rfl⟩ := m
  refine (whole.given _).meet (Signs.hold_weak (b := false) (fun _ => ?_) nofun)
  simpa [value_gap, Lean.Grind.OrderedAdd.sub_nonneg_iff] using sorted i j s

/-! ## One member of each class stands for those that differ from it by keeping the labels -/

structure Classes (d : Nat) where
  firsts : Array (Perm d) := #[]
  numbers : Buckets Nat := .empty

def key (label : Fin d → Fin d) (g : Perm d) : Nat := (List.finRange d).foldl (fun h i => stir h (label (g.to i))) 7

def Classes.number (c : Classes d) (label : Fin d → Fin d) (g : Perm d) : Option Nat :=
  (c.numbers.get (key label g)).find? fun k => c.firsts[k]?.any fun first => (List.finRange d).all fun i => label (first.to i) = label (g.to i)

def Classes.of (label : Fin d → Fin d) (all : List (Perm d)) : Classes d :=
  all.foldl (init := {}) fun c g => if (c.number label g).isSome then c else
    let numbers := c.numbers.add (key label g) c.firsts.size -- first, so that `push` need not copy
    ⟨c.firsts.push g, numbers⟩

/-- The member of its class that the format counts. -/
def rising (label : Fin d → Fin d) (g : Perm d) : Bool := ∀ i j : Fin d, i < j → label i = label j → g.back i < g.back j

/-- Whether the class with this number is marked. -/
def marked (marks : Array Bool) (number : Option Nat) : Bool := number.any fun k => marks[k]?.getD false

theorem marked_first {c : Classes d} {label g} {marks} {test : Perm d → Prop} (h : marked marks (c.number label g))
    (each : ∀ k : Nat, marks[k]? = some true → ∃ first, c.firsts[k]? = some first ∧ test first) :
    ∃ first ∈ c.firsts.toList, test first ∧ ∃ σ : Perm d, (∀ i, label (σ.to i) = label i) ∧ first = σ.comp g := by
  obtain ⟨k, found, h⟩ := (Option.any_eq_true ..).1 h
  have passes := List.find?_some (show List.find? _ _ = _ from found)
  obtain ⟨first, e, same⟩ := (Option.any_eq_true ..).1 passes
  have mark : marks[k]? = some true := by cases e : marks[k]? <;> simp_all
  refine ⟨first, by simpa using Array.mem_of_getElem? e, by simpa [e] using each k mark, first.comp g.inv, fun i => ?_,
    Perm.ext fun i => by simp [Perm.comp, Perm.inv]⟩
  simpa [Perm.comp, Perm.inv] using List.all_eq_true.1 same (g.back i) (List.mem_finRange _)

theorem Classes.of_firsts {label} {g : Perm d} (h : g ∈ (Classes.of label all).firsts.toList) : g ∈ all :=
  List.foldlRecOn (motive := fun c : Classes d => g ∈ c.firsts.toList → g ∈ all) all _ (fun h => absurd h List.not_mem_nil) (fun c ih a m h => by
    split at h
    · exact ih h
    · simp only [Array.toList_push, List.mem_append, List.mem_singleton] at h; exact h.elim ih (· ▸ m)) h

/-- `sizes` are those of X and Y. -/
def met (e : Cover P) (all : List (Perm d)) (X Y : Perm d → Bool) (sizes : Nat × Nat) (note : Option Nat) : Bool :=
  match e.n, note with
  | none, none => sizes.1 = 0
  | some n, none => e.families.isEmpty && 0 ≤ n && n * sizes.1 ≤ sizes.2
  | some n, some k => e.families[k]?.any fun family => n = family.length && all.all fun g => !X g ||
    family.all (fun φ => Y (φ.1.comp g)) && family.Pairwise fun φ χ => ¬X (χ.1.inv.comp (φ.1.comp g))
  | none, some _ => false

def bound (e : Cover P) : Bound :=
  e.n.elim .neverA fun n => if e.families.isEmpty then .tendencyAtLeast n else .degreeAtLeast n.num.toNat

/-! ## What a region shows of each element -/

/-- Given the tree and some elements, it marks for a region those at which A never wins, and those at which B surely does. -/
structure Sight (P : Problem d f) where
  look : Tree (d + f) → Array (Perm d) → Result (Region (d + f) P.rule.usesExp → Array Bool × Array Bool)
  sound : ∀ {tree elements see}, look tree elements = .ok see → pointwise P → Faithful P tree →
    ∀ {K : Type} [OrderedField K] [Exp K] {laws : P.rule.usesExp → ExpLaws K} {v p h R}, Allowed P v p → InGroup P.generators h →
    R.Holds (place laws (h.move p) v) →
    (∀ k : Nat, (see R).1[k]? = some true → ∃ g, elements[k]? = some g ∧ (Allowed P v (g.move (h.move p)) → who P v (g.move (h.move p)) ≠ .A)) ∧
    ∀ k : Nat, (see R).2[k]? = some true →
      ∃ g, elements[k]? = some g ∧ (InGroup P.generators g → Allowed P v (g.move (h.move p))) ∧ who P v (g.move (h.move p)) = .B

/-- It looks each sign up in the region. -/
def lookedUp (P : Problem d f) : Sight P where
  look tree elements :=
    let (nevers, sures) := (elements.toList.map (notA P tree), elements.toList.map (surelyB P tree))
    .ok fun R => ((nevers.map (·.throughout R)).toArray, (sures.map (·.throughout R)).toArray)
  sound := by
    rintro tree elements _ ⟨⟩ plain faithful K _ _ laws v p h R allowed inG inR
    simp only [List.map_map, List.getElem?_toArray, List.getElem?_map, Array.getElem?_toList, Option.map_eq_some_iff]
    refine ⟨fun k => .imp fun g => .imp_right fun never => notA_gives faithful (throughout_gives never inR),
      fun k => .imp fun g => .imp_right fun sure => ?_⟩
    exact (surelyB_gives faithful (throughout_gives sure inR)).imp_left fun stays member =>
      stays_allowed_after (Bool.and_eq_true_iff.1 plain).2 allowed inG member stays

/-! ## The check -/

def checkOff (P : Problem d f) (sight : Sight P) (e : Cover P) (diagram : Option Diagram) (labels : Option (List (Fin d)))
    (subgroup : Option (List (Element P))) (proof : Proof) : Result (List Bound) := do
  require (subgroup.isNone || e.families.isEmpty && labels.isNone) "a subgroup goes with neither families nor labels"
  let label := labelsOf labels
  let tree ← prepared P diagram label.get
  match elements (counted P subgroup) with
  | none => .error (.unconfirmed "the group is too large to list")
  | some all => do
    let classes := Classes.of label.get (all.filter (rising label.get))
    let numbers := all.map (classes.number label.get)
    let see ← sight.look tree classes.firsts
    let done (note R) :=
      let marks := see R
      met e all (fun g => !marked marks.1 (classes.number label.get g)) (fun g => marked marks.2 (classes.number label.get g))
        (numbers.countP (!marked marks.1 ·), numbers.countP (marked marks.2)) note
    proved (proves proof (cone P all) done) [proof]
    .ok (bound e :: if e.n.isSome then Closed.ofFamilies P e.families else [])

theorem soundOff (P : Problem d f) (sight) (e : Cover P) (diagram labels subgroup proof) :
    SoundOff P [proof] (checkOff P sight e diagram labels subgroup proof) := by
  intro bounds h
  obtain ⟨_, alone, h⟩ := bind_ok.1 h
  obtain ⟨tree, ready, h⟩ := bind_ok.1 h
  obtain ⟨plain, faithful, alike⟩ := prepared_sound ready
  split at h
  · cases h
  rename_i all listed
  simp only [bind_ok, proved_ok, List.countP_map] at h
  obtain ⟨see, looked, _, proved, ⟨⟩⟩ := h
  have G := elements_all listed
  have whole (some : e.families.isEmpty = false) : counted P subgroup = P.generators := by
    obtain rfl : subgroup = none := by simpa [some] using require_ok.1 alone
    rfl
  have key {K} [OrderedField K] [Exp K] (laws : P.rule.usesExp → ExpLaws K) {S} (hS : ∃ v kept, Part P [proof] laws S v kept) {θ}
      (inΘ : S.Θ θ) : S.G = InGroup P.generators ∧
      ∃ h X Y note, InGroup (counted P subgroup) h ∧ met e all X Y (all.countP X, all.countP Y) note ∧
        (∀ g, S.Θ (g.act (h.act θ)) → S.Wins .A (g.act (h.act θ)) → X g) ∧
        ∀ g, Y g → S.Θ (g.act (h.act θ)) ∧ S.Wins .B (g.act (h.act θ)) := by
    obtain ⟨v, kept, group, space, rule, whole, clear⟩ := hS
    obtain ⟨p, rfl, allowed, stays⟩ := (space θ).1 inΘ
    obtain ⟨h, inG, start⟩ := cone_meets laws G allowed
    obtain ⟨note, R, inR, done⟩ := proves_done proved start List.mem_cons_self (clear p stays h)
    have seen := sight.sound looked plain faithful allowed (counted_inGroup inG) inR
    refine ⟨group, h, _, _, note, inG, done, fun g inΘ wins => ?_, fun g sure => ?_⟩ <;> clear done proved
    · simp only [Perm.act_single, rule] at inΘ wins
      obtain ⟨_, e, here, -⟩ := (space _).1 inΘ
      obtain rfl := single_injective e
      rw [Bool.not_eq_true', ← Bool.not_eq_true]
      intro never
      obtain ⟨_, -, never, σ, keeps, rfl⟩ := marked_first never seen.1
      have there := (alike.iff keeps laws v _ _).2 ⟨here, wins⟩
      exact never there.1 there.2
    · obtain ⟨_, m, image, σ, keeps, rfl⟩ := marked_first sure seen.2
      have inside := image.1 (counted_inGroup ((G.2 _).1 (List.mem_filter.1 (Classes.of_firsts m)).1))
      have here := (alike.iff keeps laws v (g.move (h.move p)) _).1 ⟨inside, image.2⟩
      simp only [Perm.act_single, rule]
      exact ⟨(space _).2 ⟨_, rfl, here.1, whole g _ (whole h p stays)⟩, here.2⟩
  clear proved
  refine ⟨plain, List.forall_mem_cons.2 ⟨fun K _ _ laws every parts => ?_, ?_⟩⟩
  case refine_2 =>
    cases size : e.n
    · nofun
    rw [Option.isSome_some, if_pos rfl]
    unfold Closed.ofFamilies; split
    case h_2 => nofun
    rename_i φ rest one
    split
    case isFalse => nofun
    refine List.forall_mem_singleton.2 (ShownOff.simple ‹_› φ fun K _ _ laws S v kept part θ inΘ wins => ?_)
    obtain ⟨-, h, X, Y, note, inG, done, may, sure⟩ := key laws ⟨v, kept, part⟩ inΘ
    cases note <;> simp only [met, size, one, Bool.and_eq_true, Option.any_eq_true, List.isEmpty_cons, Bool.false_eq_true, false_and] at done
    obtain ⟨_, listed, -, each⟩ := done
    cases List.mem_singleton.1 (List.mem_of_getElem? listed)
    have each := List.all_eq_true.1 each _ ((G.2 _).2 inG.inv)
    simp only [may h.inv (by simpa) (by simpa), Bool.not_true, Bool.false_or, Bool.and_eq_true, List.all_eq_true] at each
    simpa [Perm.comp_act] using (sure _ (each.1 φ List.mem_cons_self)).2
  unfold bound
  cases size : e.n with
  | none =>
    intro S hS θ inΘ wins
    obtain ⟨-, h, X, _, note, inG, done, may, -⟩ := key laws (parts S hS) inΘ
    cases note <;> simp [met, size] at done
    exact Bool.false_ne_true ((done _ ((G.2 _).2 inG.inv)).symm.trans (may h.inv (by simpa) (by simpa)))
  | some n =>
    rw [Option.elim]; split <;> rename_i none <;> intro S hS
    case' isTrue =>
      refine tendency_of_subgroup (gens := counted P subgroup) (let ⟨_, _, part⟩ := parts S hS; part.group) (fun _ => counted_inGroup) ?_
    all_goals
      intro θ inΘ
      obtain ⟨group, h, X, Y, note, inG, done, may, sure⟩ := key laws (parts S hS) inΘ
      cases note <;> simp only [met, size, Bool.and_eq_true, decide_eq_true_eq, Option.any_eq_true] at done
    · exact counts_of_elements (S := { S with G := InGroup (counted P subgroup) }) rfl G inG done.1.2 done.2 may sure
    · simp [List.isEmpty_iff.1 none] at done
    · exact absurd done.1.1 none
    · obtain ⟨family, -, rfl, each⟩ := done
      rw [whole (by simpa using none)] at G inG
      refine family_of_elements (family := family) group inG (fun g m x => ?_) may sure
      simpa [x] using List.all_eq_true.1 each g ((G.2 g).2 m)

def check (P : Problem d f) (sight : Sight P) (e : Cover P) (diagram : Option Diagram) (labels : Option (List (Fin d)))
    (subgroup : Option (List (Element P))) (proof : Proof) : Result (List Bound) :=
  exactly P [proof] (checkOff P sight e diagram labels subgroup proof)

theorem sound (P : Problem d f) (sight) (e : Cover P) (diagram labels subgroup proof) :
    Sound P (check P sight e diagram labels subgroup proof) := (soundOff P sight e diagram labels subgroup proof).exactly

end ExactRetarget.Checker.Regions
