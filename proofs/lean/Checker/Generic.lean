import Checker.Mdp.Unlisted
import Checker.Steady

/-! # Bounds about almost every θ -/

namespace ExactRetarget.Checker

open Spec Linear

variable {K : Type} [OrderedField K] {d f : Nat} {L : Bool} {P : Problem d f}

/-- A lower bound for every θ is one for almost every θ. An upper bound need not be. -/
def lowerOnly (result : Result (List Bound)) : Result (List Bound) := do
  let bounds ← result
  covered (bounds.all fun b => !isUpper b && !(b matches .growing _ false ..)) "an upper bound for almost every θ is not covered here"
  .ok bounds

theorem lowerOnly_ok {result bounds} (h : lowerOnly result = .ok bounds) : result = .ok bounds ∧ ∀ b ∈ bounds, isUpper b = false := by
  simp only [lowerOnly, bind_ok, covered_ok, List.all_eq_true, Bool.and_eq_true, Bool.not_eq_true'] at h
  obtain ⟨_, found, _, lower, ⟨⟩⟩ := h
  exact ⟨found, fun b m => (lower b m).1⟩

def Method.lowerOnly (m : Method) : Method := { m with piece := fun j => Checker.lowerOnly (m.piece j) }

theorem Method.Gives.lowerOnly {m : Method} {good} (h : m.Gives good) : m.lowerOnly.Gives fun b => isUpper b = false ∧ good b :=
  fun j bounds e b mb => ⟨(lowerOnly_ok e).2 b mb, h j bounds (lowerOnly_ok e).1 b mb⟩

namespace Generic

theorem of_lower {all : Settings K d} {b : Bound} (lower : isUpper b = false) (h : all.Generically b.Holds) : b.HoldsGenerically all := by
  cases b <;> first | exact h | cases lower

theorem of_everywhere {all : Settings K d} {b : Bound} (lower : isUpper b = false) (h : b.Holds all) : b.HoldsGenerically all := by
  have same (S : Setting K d) : S.without [] = S := by simp [Setting.without]
  exact of_lower lower ⟨fun _ => [], by simpa [same] using h⟩

theorem consequences_upper {a b : Bound} (h : b ∈ consequences a) : isUpper b = isUpper a := by
  unfold consequences at h
  split at h <;> simp at h <;> grind [isUpper]

def Almost (P : Problem d f) (bound : Bound) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) → ∀ unseen, bound.HoldsGenerically (P.settings K P.options unseen)

theorem of_lasting {a b : Bound} (h : isUpper a ∧ Steady.Lasting P a) (follows : b ∈ consequences a) : Almost P b := by
  intro K _ _ laws unseen
  have holds (planes) := consequences_hold (gens := P.generators) (by rintro _ ⟨_, ⟨_, _, rfl⟩, rfl⟩; rfl) (h.2 K laws unseen planes) follows
  have upper := (consequences_upper follows).trans h.1
  cases b <;> try cases upper
  · exact fun ⟨planes, k⟩ => holds planes k
  · exact fun n above ⟨planes, k⟩ => holds planes n above k
  · exact fun ⟨planes, k⟩ => holds planes k

/-! ## Proofs that leave out hyperplanes -/

/-- The coefficients of the outcomes, if it is linear. -/
def slope : Form (d + f) L → Option (Point Rat d)
  | .number _ => some fun _ => 0
  | .coordinate k => some (k.addCases (fun i j => if j = i then 1 else 0) fun _ _ => 0)
  | .add c x rest => do let a ← slope x; let b ← slope rest; some fun i => c * a i + b i
  | _ => none

def proper (F : Form (d + f) L) : Bool := (slope F).any fun x => (List.finRange d).any (x · != 0)

variable [Exp K]

theorem slope_value (laws : L → ExpLaws K) (v : Point K f) {F : Form (d + f) L} {x} (h : slope F = some x) :
    ∃ c, ∀ p, F.value (place laws p v) = dot x p + c := by
  induction F generalizing x <;> simp only [slope, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq, reduceCtorEq] at h
  case number q => exact ⟨embed q, fun p => by rw [← h, dot_nothing, Form.value]; grind⟩
  case coordinate k =>
    subst h
    cases k using Fin.addCases <;> simp only [Form.value, place, Point.extend, Fin.addCases_left, Fin.addCases_right, dot_unit, dot_nothing]
    · exact ⟨0, by grind⟩
    · rename_i k; exact ⟨v k, by grind⟩
  case add c _ _ first rest =>
    obtain ⟨_, a, _, b, rfl⟩ := h
    obtain ⟨y, a⟩ := first a
    obtain ⟨z, b⟩ := rest b
    exact ⟨embed c * y + z, fun p => by rw [Form.value, a, b, dot_added, dot_scaled]; clear first rest a b; grind⟩

theorem exists_planes (laws : L → ExpLaws K) (v : Point K f) {forms : List (Form (d + f) L)} (h : ∀ F ∈ forms, proper F) :
    ∃ planes : List (Hyperplane K d), ∀ p, (∀ h ∈ planes, dot h.x p ≠ h.c) → ∀ F ∈ forms, F.value (place laws p v) ≠ 0 := by
  induction forms with
  | nil => exact ⟨[], fun _ _ => nofun⟩
  | cons F rest ih =>
    rw [List.forall_mem_cons] at h
    obtain ⟨planes, others⟩ := ih h.2
    obtain ⟨x, linear, some⟩ := (Option.any_eq_true ..).1 h.1
    obtain ⟨c, value⟩ := slope_value laws v linear
    refine ⟨⟨x, -c, by simpa using some⟩ :: planes, fun p off => ?_⟩
    rw [List.forall_mem_cons] at off ⊢
    have ne : dot x p ≠ -c := off.1
    exact ⟨by rw [value]; clear ih others value off h; grind, others p off.2⟩

def off (P : Problem d f) (proofs : List Proof) (result : Result (List Bound)) : Result (List Bound) := do
  require ((leftOut proofs).all (proper (d := d) (f := f) (L := P.rule.usesExp))) "a hyperplane must be linear, and depend on an outcome"
  lowerOnly do .ok (following P (← result))

theorem following_off {proofs bounds} (h : ∀ b ∈ bounds, ShownOff P proofs b) : ∀ b ∈ following P bounds, ShownOff P proofs b := by
  intro b m
  simp only [following, List.mem_append, List.mem_flatMap, List.mem_ite_nil_right, Bool.and_eq_true, decide_eq_true_eq,
    List.mem_singleton] at m
  obtain ⟨a, ma, follows⟩ | ⟨⟨never, closed⟩, rfl⟩ := m
  · exact fun K _ _ laws all parts =>
      consequences_hold (fun S hS => let ⟨_, _, part⟩ := parts S hS; part.group) (h a ma K laws all parts) follows
  · exact .simple closed ⟨.one, .one⟩ fun K _ _ laws S v kept part θ inΘ wins =>
      absurd wins (h _ never K laws (· = S) (fun _ e => e ▸ ⟨v, kept, part⟩) S rfl θ inΘ)

theorem off_sound {proofs result bounds} (sound : SoundOff P proofs result) (h : off P proofs result = .ok bounds) : ∀ b ∈ bounds, Almost P b := by
  simp only [off, bind_ok, require_ok, List.all_eq_true] at h
  obtain ⟨_, proper, h⟩ := h
  obtain ⟨h, lower⟩ := lowerOnly_ok h
  obtain ⟨found, checked, ⟨⟩⟩ := bind_ok.1 h
  obtain ⟨plain, shown⟩ := sound found checked
  intro b m K _ _ laws unseen
  have parts (S : Setting K d) : ∃ planes, P.settings K P.options unseen S → ∃ v kept, Part P proofs laws (S.without planes) v kept := by
    by_cases hS : P.settings K P.options unseen S
    case neg => exact ⟨[], (absurd · hS)⟩
    obtain ⟨v, group, space, rule⟩ := settings_pointwise plain hS
    obtain ⟨planes, clear⟩ := exists_planes laws v proper
    refine ⟨planes, fun _ => ⟨v, fun p => ∀ φ : Perm d, ∀ h ∈ planes, dot h.x (φ.move p) ≠ h.c, group, fun θ => ⟨fun inΘ => ?_, ?_⟩, rule,
      fun ψ _ k φ => k (φ.comp ψ), fun _ k φ => clear _ (k φ)⟩⟩
    · obtain ⟨p, rfl, allowed⟩ := (space θ).1 inΘ.1
      exact ⟨p, rfl, allowed, (Steady.without_single.1 inΘ).2⟩
    · rintro ⟨p, rfl, allowed, kept⟩
      exact Steady.without_single.2 ⟨(space _).2 ⟨p, rfl, allowed⟩, kept⟩
  obtain ⟨planes, parts⟩ := Classical.skolem.1 parts
  exact of_lower (lower b m) ⟨planes, following_off shown b m K laws _ fun _ ⟨S, hS, e⟩ => e ▸ parts S hS⟩

/-! ## All together -/

/-- `everywhere` is what the piece gives for every θ. -/
def check (everywhere : Unit → Result (List Bound)) : Evidence P → Result (List Bound)
  | .family e => at_ "family" (off P e.proofs (Family.checkOff P e))
  | .rotation e => at_ "rotation" (off P e.proofs (Rotation.checkOff P e))
  | .cover e@⟨_, _, .regions tree labels subgroup corners proof⟩ =>
    at_ "cover" (off P [proof] (Regions.checkOff P (Corners.sightFor P corners) e tree labels subgroup proof))
  | .orbit e => at_ "orbit" do .ok ((← Steady.check P e).flatMap consequences)
  | .counterexample _ => refuse "a counterexample is about single points"
  | _ => lowerOnly (everywhere ())

theorem check_sound {everywhere} (sound : Sound P (everywhere ())) {e : Evidence P} {bounds} (h : check everywhere e = .ok bounds) :
    ∀ b ∈ bounds, Almost P b := by
  unfold check at h
  split at h <;> try rw [at_ok] at h
  · exact off_sound (Family.soundOff P _) h
  · exact off_sound (Rotation.soundOff P _) h
  · exact off_sound (Regions.soundOff P _ _ _ _ _ _) h
  · obtain ⟨_, found, ⟨⟩⟩ := bind_ok.1 h
    exact fun b m => let ⟨a, m, follows⟩ := List.mem_flatMap.1 m; of_lasting (Steady.sound found a m) follows
  · cases h
  · obtain ⟨h, lower⟩ := lowerOnly_ok h
    exact fun b m K _ _ laws unseen => of_everywhere (lower b m) (sound _ h b m K laws unseen)

def method (P : Problem d f) : Method where
  inhabitant j := do
    (plain P).inhabitant j
    let (p, v) ← Decode.located d f j
    require (Steady.interior P (Spot.point v) (Spot.point p)) "it lies on the boundary of the space"
  piece j := do check (fun _ => (plain P).piece j) (← Decode.evidence P j)

theorem method_sound (P : Problem d f) : (method P).Gives (Almost P) := fun j _ h =>
  let ⟨_, _, h⟩ := bind_ok.1 h; check_sound (P := P) (everywhere := fun _ => (plain P).piece j) (plain_sound P j) h

/-- A hyperplane is left out only once Θ is seen not to be flat, which needs it to be written. -/
def forMdp (P : Problem d f) (M : Mdp d f) (unwritten : Bool) : Result Method :=
  if P.options.isEmpty || unwritten then do .ok (← Markov.method P M).lowerOnly else do
    let γ ← Markov.listed P M
    let conditions ← Markov.need (M.optimal.mapM (Markov.optimality M γ)) "an optimal action has too many policies to try"
    .ok (method (Markov.narrowed P conditions))

theorem forMdp_sound {M unwritten m} (h : forMdp P M unwritten = .ok m) : m.Gives fun bound => ∀ (K : Type) [OrderedField K] [Exp K],
    (P.rule.usesExp → ExpLaws K) → ∀ unseen, P.Derived M K ∧ bound.HoldsGenerically (P.mdpSettings (K := K) M unseen) := by
  unfold forMdp at h
  split at h <;> simp only [bind_ok, Markov.need_ok] at h
  · obtain ⟨_, found, ⟨⟩⟩ := h
    exact (Markov.method_sound found).lowerOnly.mono fun _ ⟨lower, holds, derived⟩ K _ _ laws unseen =>
      ⟨derived K, of_everywhere lower (holds K laws unseen)⟩
  · obtain ⟨γ, listed, conditions, written, ⟨⟩⟩ := h
    exact (method_sound _).mono fun _ shown K _ _ laws unseen =>
      ⟨Markov.listed_derived listed, Markov.listed_settings listed written unseen ▸ shown K laws unseen⟩

end ExactRetarget.Checker.Generic
