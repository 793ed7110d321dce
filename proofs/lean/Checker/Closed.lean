import Checker.Guard

/-! # G maps Θ onto itself, as Definition 3.3 asks -/

namespace ExactRetarget.Checker.Closed

open Spec Linear

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f}

def evidently (P : Problem d f) (φ : Perm d) : Bool :=
  keepsWhere P φ && match P.space.candidates with
  | .points listed => listed.all fun p => listed.any (same (φ.move p))
  | _ => true

theorem evidently_sound {φ} (h : evidently P φ) (inG : InGroup P.generators φ) {v : Point K f} {θ}
    (inΘ : P.space.Holds (InGroup P.generators) v θ) : P.space.Holds (InGroup P.generators) v (φ.act θ) := by
  obtain ⟨filters, kept⟩ := Bool.and_eq_true _ _ ▸ h
  refine ⟨fun p mass => ?_, ?_⟩
  · have : p = φ.move fun i => p (φ.to i) := by funext i; simp [Perm.move]
    rw [this]; exact keepsWhere_passes filters (inΘ.1 _ mass)
  have inΘ := inΘ.2
  cases e : P.space.candidates <;> simp only [e] at inΘ kept ⊢
  case reals => obtain ⟨p, rfl⟩ := inΘ; exact ⟨_, φ.act_single p⟩
  case grid => obtain ⟨p, over, rfl⟩ := inΘ; exact ⟨φ.move p, fun _ => over _, φ.act_single _⟩
  case orbit | distribution => obtain ⟨ψ, hψ, rfl⟩ := inΘ; exact ⟨_, inG.comp hψ, rfl⟩
  case points =>
    obtain ⟨p, hp, rfl⟩ := inΘ
    exact ⟨φ.move p, by simpa using List.all_eq_true.1 kept p hp, φ.act_single _⟩

/-- On a finite space, by trying each point. -/
def pointwise (P : Problem d f) (φ : Perm d) : Bool :=
  f = 0 && (listing P.generators P.space.candidates).any fun all => (candidates P).toOption.any fun test =>
    all.all fun p => !admits P test (fun _ => 0) p || admits P test (fun _ => 0) (moved φ p)

theorem pointwise_sound {φ} (h : pointwise P φ) {v : Point K f} {θ}
    (inΘ : P.space.Holds (InGroup P.generators) v θ) : P.space.Holds (InGroup P.generators) v (φ.act θ) := by
  simp only [pointwise, Bool.and_eq_true, decide_eq_true_eq, Option.any_eq_true, List.all_eq_true] at h
  obtain ⟨rfl, all, found, test, tests, kept⟩ := h
  replace tests : candidates P = .ok test := by cases e : candidates P <;> simp_all [Except.toOption]
  obtain rfl : v = Point.embed fun _ => 0 := funext fun i => i.elim0
  obtain ⟨p, hp, rfl⟩ := listing_complete found inΘ
  rw [act_stands, admits_iff tests]
  simpa [(admits_iff tests p).1 inΘ] using kept p hp

/-- By the signs of the space's forms, which are linear. -/
def linearly (P : Problem d f) (φ : Perm d) : Bool :=
  !(P.space.candidates matches .distribution _) &&
    Fork.throughout (L := false) (do if ← Linear.guard P .one then stays P φ else pure true) (wholeSpace P) true

theorem linearly_sound [Exp K] {φ} (h : linearly P φ) (inG : InGroup P.generators φ) {v : Point K f} {θ}
    (ranges : ∀ k, (P.ranges k).Holds fun _ => v k) (inΘ : P.space.Holds (InGroup P.generators) v θ) :
    P.space.Holds (InGroup P.generators) v (φ.act θ) := by
  obtain ⟨plain, h⟩ := Bool.and_eq_true_iff.1 h
  obtain ⟨p, rfl⟩ : ∃ p, θ = single p := by
    have := inΘ.2
    cases e : P.space.candidates <;> simp only [e, Perm.act_single] at this plain <;> clear h inΘ ranges <;> grind
  have allowed : Allowed P v p := ⟨ranges, inΘ⟩
  obtain ⟨_ | _, a, b⟩ := Fork.gives_bind.1 (Fork.throughout_gives (θ := place (L := false) (fun h => absurd h Bool.false_ne_true) p v) h (wholeSpace_holds allowed.passes.2.2))
  · exact (guard_passes (ψ := .one) allowed a).elim
  · exact φ.act_single p ▸ (stays_allowed plain allowed inG b).2

def check (P : Problem d f) : Bool := (generators P.generators).all fun g => evidently P g || pointwise P g || linearly P g

theorem holds [Exp K] (h : check P) {v : Point K f} (ranges : ∀ k, (P.ranges k).Holds fun _ => v k) {ψ θ} (inG : InGroup P.generators ψ)
    (inΘ : P.space.Holds (InGroup P.generators) v θ) : P.space.Holds (InGroup P.generators) v (ψ.act θ) := by
  refine generated (motive := fun ψ => P.space.Holds _ v (ψ.act θ)) inΘ (fun g hg ψ inΘ => ?_) inG
  have kept := List.all_eq_true.1 h g hg
  simp only [Bool.or_eq_true] at kept
  obtain (kept | kept) | kept := kept
  · exact evidently_sound kept (generators_inGroup hg) inΘ
  · exact pointwise_sound kept inΘ
  · exact linearly_sound kept (generators_inGroup hg) ranges inΘ

/-- A closed space, and one permutation that makes B win wherever A did. -/
theorem simple (h : check P) (φ : Element P)
    (turns : ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) →
      ∀ unseen S, P.settings K P.options unseen S → ∀ θ, S.Θ θ → S.Wins .A θ → S.Wins .B (φ.1.act θ)) :
    Shown P .simple := by
  refine fun K _ _ laws unseen => ⟨φ.1, fun S hS => ?_⟩
  have turns := turns K laws unseen S hS
  obtain ⟨v, ranges, rfl⟩ := hS
  exact ⟨fun _ _ => holds h ranges, φ.2, turns⟩

theorem simple_of_never (h : check P) (never : Shown P .neverA) : Shown P .simple :=
  simple h ⟨.one, .one⟩ fun K _ _ laws unseen S hS θ inΘ wins => absurd wins (never K laws unseen S hS θ inΘ)

/-- Definition 3.3, if there is one family, and the space is closed. -/
def ofFamilies (P : Problem d f) : List (List (Element P)) → List Bound
  | [_ :: _] => if check P then [.simple] else []
  | _ => []

theorem ofFamilies_shown {families : List (List (Element P))}
    (turns : ∀ family, families = [family] → ∀ φ ∈ family, ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) →
      ∀ unseen S, P.settings K P.options unseen S → ∀ θ, S.Θ θ → S.Wins .A θ → S.Wins .B (φ.1.act θ)) :
    ∀ bound ∈ ofFamilies P families, Shown P bound := by
  unfold ofFamilies; split; split
  · exact List.forall_mem_singleton.2 (simple ‹_› _ (turns _ rfl _ List.mem_cons_self))
  all_goals nofun

end ExactRetarget.Checker.Closed
