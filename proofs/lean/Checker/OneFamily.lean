import Checker.Clear
import Checker.DecodeTerms
import Checker.Elements
import Checker.FamilyBounds
import Checker.Labels

/-! # `family`: proofs by splits that one family retargets every orbit -/

namespace ExactRetarget.Checker.Linear

open Spec Fork Shape

variable {K : Type} [OrderedField K] [Exp K] {d f : Nat} {P : Problem d f} {v : Point K f} {p : Point K d} {ψ : Perm d}

/-- It holds of every θ, in Θ or not. -/
def nothingGiven (P : Problem d f) : Given (d + f) := ⟨P.rule.usesExp, .any, fun _ => .any⟩

/-- The rule without what its two scores share. -/
def bare (P : Problem d f) : (rounds : Nat) → Score (d + f) → Score (d + f) → Problem d f
  | 0, a, b => { P with rule := .score a b }
  | rounds + 1, a, b => match peeled (signsAfter (nothingGiven P) 2) a b with
    | some pair => bare P rounds pair.1 pair.2
    | none => { P with rule := .score a b }

theorem who_bare (laws : P.rule.usesExp → ExpLaws K) (w : weighted P) (rounds a b) :
    who (bare P rounds a b) v p = verdict (scene P.options P.options v p) a b := by
  have fits : (nothingGiven P).Fits (scene P.options P.options v p) :=
    weighted_fits laws w (fun _ _ => Signs.hold_any) fun _ => Signs.hold_any
  fun_induction bare P rounds a b
  case case2 e ih => rw [ih, peeled_verdict (signsAfter_hold _ 2) fits e]
  all_goals exact who_score rfl

def simplified (P : Problem d f) : Problem d f :=
  match P.rule with
  | .score a b => if weighted P then bare P 50 a b else P
  | _ => P

theorem who_simplified (laws : P.rule.usesExp → ExpLaws K) : who (simplified P) v p = who P v p := by
  unfold simplified; split; split
  · rw [who_bare laws ‹_›, who_score ‹_›]
  all_goals rfl

/-- The supplied tree, once it is shown to be the rule; or the function's own. -/
def supplied (P : Problem d f) : Option Diagram → Result (Tree (d + f))
  | none => if let .tree seen := P.rule then .ok seen else .error (.refused "only a traced function has a tree of its own")
  | some diagram => do
    let tree := Decode.tree (d + f) diagram
    let x : _ → Form (d + f) P.rule.usesExp := coordinates .one
    let agrees (Q : Problem d f) := throughout (do return decide ((← treeFork x tree) = (← ruleFork Q x))) [] true
    covered (agrees (simplified P) || agrees P) "the tree is not shown to be the rule"
    .ok tree

theorem supplied_faithful {diagram tree} (h : supplied P diagram = .ok tree) : Faithful P tree := by
  intro K _ _ laws v p
  cases diagram <;> simp only [supplied, bind_ok, covered_ok, Bool.or_eq_true] at h
  · split at h <;> cases h
    simp only [who, *]
  obtain ⟨_, same, h⟩ := h
  cases h
  have reads := coordinates_read laws .one p v
  obtain same | same := same <;> have := throughout_gives (θ := place laws p v) same nofun <;>
    simp only [gives_bind, gives_pure, decide_eq_true_eq] at this <;> obtain ⟨_, a, _, b, rfl⟩ := this
  · exact (treeFork_gives reads a).trans ((ruleFork_gives reads b).symm.trans (who_simplified laws))
  · exact (treeFork_gives reads a).trans (ruleFork_gives reads b).symm

/-- `true` only where A does not win at ψ·θ inside Θ. -/
def notA (P : Problem d f) (tree : Tree (d + f)) (ψ : Perm d) : Fork (d + f) P.rule.usesExp Bool :=
  let outside := do return !(← guard P ψ)
  do if (← treeAt P tree ψ) = .A then outside else pure true

/-- `true` only where B wins at ψ·θ, and that stays in Θ. -/
def surelyB (P : Problem d f) (tree : Tree (d + f)) (ψ : Perm d) : Fork (d + f) P.rule.usesExp Bool :=
  let inside := stays P ψ
  do if (← treeAt P tree ψ) = .B then inside else pure false

variable {tree : Tree (d + f)} {laws : P.rule.usesExp → ExpLaws K}

theorem notA_gives (faithful : Faithful P tree) (h : (notA P tree ψ).Gives (place laws p v) true) (a : Allowed P v (ψ.move p)) :
    who P v (ψ.move p) ≠ .A := by
  obtain ⟨result, gives, h⟩ := gives_bind.1 h
  rw [treeAt_gives faithful gives]
  rintro rfl
  obtain ⟨b, passes, h⟩ := gives_bind.1 h
  obtain rfl : b = false := by simpa using h
  exact guard_passes a passes

theorem surelyB_gives (faithful : Faithful P tree) (h : (surelyB P tree ψ).Gives (place laws p v) true) :
    (stays P ψ).Gives (place laws p v) true ∧ who P v (ψ.move p) = .B := by
  obtain ⟨result, gives, h⟩ := gives_bind.1 h
  split at h
  · exact ⟨h, (treeAt_gives faithful gives).trans ‹_›⟩
  · cases h

/-- That ψ flips; or only that it parts A's points from their images. -/
structure Goal (P : Problem d f) where
  ψ : Element P
  flips : Bool

def Goal.Met (proofs : List Proof) (g : Goal P) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K] (laws : P.rule.usesExp → ExpLaws K) (v : Point K f) p, Clear P proofs laws v p →
    Allowed P v p → who P v p = .A →
    if g.flips then Allowed P v (g.ψ.1.move p) ∧ who P v (g.ψ.1.move p) = .B else Allowed P v (g.ψ.1.move p) → who P v (g.ψ.1.move p) ≠ .A

theorem Goal.Met.flips {proofs S kept} {ψ : Element P} (h : Goal.Met proofs ⟨ψ, true⟩) (part : Part P proofs laws S v kept) {θ}
    (inΘ : S.Θ θ) (wins : S.Wins .A θ) : S.Θ (ψ.1.act θ) ∧ S.Wins .B (ψ.1.act θ) := by
  obtain ⟨p, rfl, allowed, k⟩ := (part.space θ).1 inΘ
  have image := h K laws v p (part.clear p k) allowed ((part.rule _ _).1 wins)
  rw [Perm.act_single, part.mem, part.rule]
  exact ⟨⟨image.1, part.whole _ p k⟩, image.2⟩

theorem Goal.Met.parts {proofs S kept} {ψ : Element P} (h : Goal.Met proofs ⟨ψ, false⟩) (part : Part P proofs laws S v kept) {θ}
    (inΘ : S.Θ θ) (wins : S.Wins .A θ) : ¬(S.Θ (ψ.1.act θ) ∧ S.Wins .A (ψ.1.act θ)) := by
  obtain ⟨p, rfl, allowed, k⟩ := (part.space θ).1 inΘ
  rw [Perm.act_single, part.mem, part.rule]
  exact fun there => h K laws v p (part.clear p k) allowed ((part.rule _ _).1 wins) there.1.1 there.2

theorem _root_.ExactRetarget.Checker.Part.apart {proofs S kept} (part : Part P proofs laws S v kept) (θ) (inΘ : S.Θ θ) (a : S.Wins .A θ) :
    ¬S.Wins .B θ := fun b => by
  obtain ⟨p, rfl, -⟩ := (part.space θ).1 inΘ
  cases ((part.rule _ _).1 a).symm.trans ((part.rule _ _).1 b)

def Goal.proved (tree : Tree (d + f)) (g : Goal P) (proof : Proof) : Bool :=
  let (here, there) := (notA P tree .one, if g.flips then surelyB P tree g.ψ.1 else notA P tree g.ψ.1)
  proves proof (wholeSpace P) fun note R => note.isNone && (here.throughout R || there.throughout R)

theorem Goal.proved_met (plain : pointwise P) (faithful : Faithful P tree) {g : Goal P} {proof proofs} (h : g.proved tree proof)
    (listed : proof ∈ proofs) : g.Met proofs := by
  intro K _ _ laws v p clear allowed wins
  split <;> rename_i kind <;>
    obtain ⟨_, R, inR, done⟩ := proves_done (θ := place laws p v) h (wholeSpace_holds allowed.passes.2.2) listed (clear .one) <;>
    simp only [kind, Bool.and_eq_true, Bool.or_eq_true] at done <;>
    have image := throughout_gives (done.2.resolve_left fun h => notA_gives faithful (throughout_gives h inR) allowed wins) inR
  · exact (surelyB_gives faithful image).imp_left (stays_allowed (Bool.and_eq_true_iff.1 plain).2 allowed g.ψ.2)
  · exact notA_gives faithful image

/-- Whether a permutation that keeps the labels turns the one goal into the other. Each comes with its layout. -/
def conjugate (label : Fin d → Fin d) (a b : Goal P × List (List (Fin d))) : Bool :=
  a.1.flips = b.1.flips && a.2.map (·.map label) = b.2.map (·.map label) && (ofMoves (a.2.flatten.zip b.2.flatten)).any fun σ =>
    (List.finRange d).all fun i => label (σ.to i) = label i && b.1.ψ.1.to (σ.to i) = σ.to (a.1.ψ.1.to i)

theorem conjugate_met {label} (alike : Alike P label) {a b : Goal P × _} (h : conjugate label a b) {proofs} (met : a.1.Met proofs) :
    b.1.Met proofs := by
  simp only [conjugate, Bool.and_eq_true, Option.any_eq_true, List.all_eq_true, decide_eq_true_eq, List.mem_finRange, true_imp_iff] at h
  obtain ⟨⟨kind, -⟩, σ, -, h⟩ := h
  have commutes : b.1.ψ.1.comp σ = σ.comp a.1.ψ.1 := Perm.ext fun i => (h i).2
  intro K _ _ laws v p clear allowed wins
  obtain ⟨q, rfl⟩ : ∃ q, p = σ.move q := ⟨_, (inv_move σ.inv p).symm⟩
  have same := alike.iff (fun i => (h i).1) laws v
  have before := (same q _).1 ⟨allowed, wins⟩
  have image := met K laws v q (inv_move σ q ▸ clear.move σ.inv) before.1 before.2
  rw [show b.1.ψ.1.move (σ.move q) = σ.move (a.1.ψ.1.move q) from congrArg (·.move q) commutes, ← kind]
  split at image
  · rw [if_pos ‹_›]; exact (same _ _).2 image
  · rw [if_neg ‹_›]; exact fun allowed wins => have after := (same _ _).1 ⟨allowed, wins⟩; image after.1 after.2

/-- Each goal takes the next proof, unless there are labels and it is like one that is done. -/
def meets (tree : Tree (d + f)) (label : Option (Fin d → Fin d)) (done : List (Goal P × List (List (Fin d)))) :
    List (Goal P) → List Proof → Bool
  | [], proofs => proofs.isEmpty
  | g :: goals, proofs =>
    let laid := (g, label.elim [] (layout · g.ψ.1))
    if label.any fun label => done.any (conjugate label · laid) then meets tree label done goals proofs
    else proofs.head?.any (g.proved tree) && meets tree label (laid :: done) goals proofs.tail

theorem meets_sound (plain : pointwise P) (faithful : Faithful P tree) {label : Option _} (alike : ∀ l ∈ label, Alike P l)
    {done} {goals : List (Goal P)} {proofs all} (h : meets tree label done goals proofs) (among : proofs ⊆ all)
    (earlier : ∀ g ∈ done, g.1.Met all) : ∀ g ∈ goals, g.Met all := by
  induction goals generalizing proofs done with
  | nil => nofun
  | cons g goals ih =>
    simp only [meets] at h
    split at h
    · obtain ⟨l, m, found⟩ := (Option.any_eq_true ..).1 ‹_›
      obtain ⟨a, listed, like⟩ := List.any_eq_true.1 found
      exact List.forall_mem_cons.2 ⟨conjugate_met (alike l m) like (earlier a listed), ih h among earlier⟩
    · obtain ⟨first, h⟩ := Bool.and_eq_true_iff.1 h
      obtain ⟨_, head, proved⟩ := (Option.any_eq_true ..).1 first
      have met := Goal.proved_met plain faithful proved (among (List.mem_of_head? head))
      exact List.forall_mem_cons.2 ⟨met, ih h (fun _ m => among (List.mem_of_mem_tail m)) (List.forall_mem_cons.2 ⟨met, earlier⟩)⟩

def pairGoals : List (Element P) → List (Goal P)
  | [] => []
  | φ :: rest => rest.map (fun χ => ⟨⟨χ.1.inv.comp φ.1, χ.2.inv.comp φ.2⟩, false⟩) ++ pairGoals rest

theorem pairGoals_parts {family : List (Element P)} {proofs} (h : ∀ g ∈ pairGoals family, g.Met proofs) :
    family.Pairwise fun φ χ => Goal.Met (P := P) proofs ⟨⟨χ.1.inv.comp φ.1, χ.2.inv.comp φ.2⟩, false⟩ := by
  induction family with
  | nil => exact .nil
  | cons φ rest ih =>
    rw [pairGoals, List.forall_mem_append, List.forall_mem_map] at h
    exact .cons h.1 (ih h.2)

/-- A proof that fails is wrong, unless it may rest on a closer enclosure than is made here. -/
def proved (passes : Bool) (proofs : List Proof) : Result Unit :=
  if passes then .ok ()
  else if proofs.all determinate then .error (.refused "a proof does not meet its goal, or there is not one for each goal")
  else .error (.unconfirmed "a proof with an exp or a log is not shown to meet its goal")

@[simp] theorem proved_ok {passes proofs u} : proved passes proofs = .ok u ↔ passes := by
  cases passes <;> cases h : proofs.all determinate <;> simp only [proved, h] <;> simp

/-- Checks the tree and the labels. -/
def prepared (P : Problem d f) (diagram : Option Diagram) (label : Fin d → Fin d) : Result (Tree (d + f)) := do
  require (pointwise P) "proofs by splits need a rule with a winner everywhere, and single points"
  let tree ← supplied P diagram
  covered (alikeAll P (some tree) label) "an outcome is not shown to be like its label"
  .ok tree

theorem prepared_sound {diagram label} (h : prepared P diagram label = .ok tree) : pointwise P ∧ Faithful P tree ∧ Alike P label := by
  simp only [prepared, bind_ok, require_ok, covered_ok] at h
  obtain ⟨_, plain, _, found, _, alike, ⟨⟩⟩ := h
  exact ⟨plain, supplied_faithful found, alikeAll_sound (fun _ e => Option.some.inj e ▸ supplied_faithful found) alike⟩

def allMet (P : Problem d f) (diagram : Option Diagram) (labels : Option (List (Fin d))) (goals : List (Goal P)) (proofs : List Proof) :
    Result Unit := do
  let label := labelsOf labels
  let tree ← prepared P diagram label.get
  proved (meets tree (labels.map fun _ => label.get) [] goals proofs) proofs

theorem allMet_sound {diagram labels goals proofs u} (h : allMet P diagram labels goals proofs = .ok u) :
    pointwise P ∧ ∀ g ∈ goals, g.Met proofs := by
  simp only [allMet, bind_ok, proved_ok] at h
  obtain ⟨_, ready, met⟩ := h
  obtain ⟨plain, faithful, alike⟩ := prepared_sound ready
  exact ⟨plain, meets_sound plain faithful (fun _ m => let ⟨_, _, e⟩ := Option.map_eq_some_iff.1 m; e ▸ alike) met (List.Subset.refl _) nofun⟩

end Linear

open Spec Linear

variable {d f : Nat}

def Family.checkOff (P : Problem d f) (e : Family P) : Result (List Bound) := do
  let family := e.permutations
  require (!family.isEmpty && e.n.elim (family.all fun φ => (List.finRange d).all fun i => φ.1.to i = i) (· = family.length))
    "n is not the family's size"
  allMet P e.tree e.labels (family.map (⟨·, true⟩) ++ pairGoals family) e.proofs
  .ok (if e.n.isNone then [.neverA] else familyBounds P family)

theorem Family.soundOff (P : Problem d f) (e : Family P) : SoundOff P e.proofs (Family.checkOff P e) := by
  intro bounds h
  simp only [checkOff, bind_ok, require_ok, Bool.and_eq_true] at h
  obtain ⟨_, ⟨some, size⟩, _, met, h⟩ := h
  cases h
  obtain ⟨plain, met⟩ := allMet_sound met
  rw [List.forall_mem_append, List.forall_mem_map] at met
  obtain ⟨φ, m⟩ := List.exists_mem_of_ne_nil e.permutations (by simpa using some)
  refine ⟨plain, ?_⟩
  cases n : e.n
  · have : φ.1 = .one := Perm.ext (by simp [n] at size; exact size _ φ.2 m)
    refine List.forall_mem_singleton.2 fun K _ _ laws all parts S hS θ inΘ wins => ?_
    obtain ⟨v, kept, part⟩ := parts S hS
    exact part.apart θ inΘ wins (by simpa [this] using ((met.1 φ m).flips part inΘ wins).2)
  refine List.forall_mem_cons.2 ⟨fun K _ _ laws all parts S hS θ _ => ?_, ?_⟩
  · obtain ⟨v, kept, part⟩ := parts S hS
    classical
    refine family_of_elements (family := e.permutations) part.group .one (X := fun g => S.Θ (g.act θ) ∧ S.Wins .A (g.act θ))
      (Y := fun g => S.Θ (g.act θ) ∧ S.Wins .B (g.act θ)) (fun g _ here => ?_) (fun _ a b => decide_eq_true ⟨a, b⟩) fun _ => of_decide_eq_true
    obtain ⟨inΘ, wins⟩ := of_decide_eq_true here
    exact ⟨fun φ m => decide_eq_true ((met.1 φ m).flips part inΘ wins),
      (pairGoals_parts met.2).imp fun h there => h.parts part inΘ wins (of_decide_eq_true there)⟩
  split
  case isFalse => nofun
  exact List.forall_mem_singleton.2 <| ShownOff.simple (Bool.and_eq_true_iff.1 ‹_›).2 φ fun K _ _ laws S v kept part θ inΘ wins =>
    ((met.1 φ m).flips part inΘ wins).2

def Family.check (P : Problem d f) (e : Family P) : Result (List Bound) := exactly P e.proofs (Family.checkOff P e)

theorem Family.sound (P : Problem d f) (e : Family P) : Sound P (Family.check P e) := (Family.soundOff P e).exactly

end ExactRetarget.Checker
