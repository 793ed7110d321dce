import Checker.Polyhedron
import Checker.Regions

/-! # `cover` with corners: one tree serves every element, and each image of its forms has its signs worked out once in a region -/

namespace ExactRetarget.Checker.Corners

open Spec Linear Rays Fork

variable {K : Type} [OrderedField K] [Exp K] {d f w : Nat} {L : Bool} {θ : Place K w L}

/-- A `Fork` whose forms are numbered. Each branch has the signs that lead to it. -/
inductive Plan
  | leaf (result : Bool)
  | ask (form : Nat) (toYes toNo : Signs) (yes no : Plan)

/-- Adds the forms that it asks about, and gives up after `fuel` questions. -/
def gather : Fork w L Bool → Nat × Array (Form w L) → Option (Nat × Array (Form w L))
  | .ask _ F next, (fuel, forms) =>
    if fuel = 0 then none else (gather (next true) (fuel - 1, if forms.contains F then forms else forms.push F)).bind (gather (next false))
  | _, state => some state

def Plan.joined (form : Nat) (toYes toNo : Signs) : Plan → Plan → Plan
  | .leaf true, .leaf true => .leaf true
  | yes, no => .ask form toYes toNo yes no

/-- `path` has the answers so far. -/
def Plan.of (forms : Array (Form w L)) : Fork w L Bool → (path : Region w L) → Plan
  | .leaf b, _ => .leaf b
  | .stuck, _ => .leaf false
  | .ask s F next, path =>
    let (known, k) := (path.known F, forms.idxOf F)
    if known.within s then of forms (next true) path
    else if known.within (others s) then of forms (next false) path
    else if forms[k]? = some F then
      let (toYes, toNo) := (known.meet s, known.meet (others s))
      .joined k toYes toNo (of forms (next true) (path.narrow F toYes)) (of forms (next false) (path.narrow F toNo))
    else .leaf false

@[inline] def disjoint (s t : Signs) : Bool := !(s.negative && t.negative || s.zero && t.zero || s.positive && t.positive)

/-- Whether every way through it ends in `true`. Form k has the signs at `images[k]`. -/
def Plan.always (signs : Array Signs) (images : Array Nat) : Plan → Bool
  | .leaf b => b
  | .ask k toYes toNo yes no =>
    let s := signs.getD (images.getD k 0) .any
    if disjoint s toYes then disjoint s toNo || no.always signs images
    else if disjoint s toNo then yes.always signs images
    else yes.always signs images && no.always signs images

omit [Exp K] in
theorem Plan.joined_always {signs images k toYes toNo yes no} {x : K} (h : (joined k toYes toNo yes no).always signs images)
    (holds : (signs.getD (images.getD k 0) .any).Hold x) : (toYes.Hold x → yes.always signs images) ∧ (toNo.Hold x → no.always signs images) := by
  have meets {t : Signs} (h : t.Hold x) : disjoint (signs.getD (images.getD k 0) .any) t = false := by
    obtain h | h | h := holds.meet h <;> have := h.1 <;> simp only [Signs.meet] at this <;> simp only [disjoint, this] <;> simp
  unfold joined at h; split at h
  · exact ⟨fun _ => rfl, fun _ => rfl⟩
  constructor <;> intro taken <;> simp only [always, meets taken, Bool.false_eq_true, if_false, Bool.false_or] at h <;> split at h <;>
    first | exact h | exact (Bool.and_eq_true_iff.1 h).1 | exact (Bool.and_eq_true_iff.1 h).2

theorem Plan.always_gives {forms : Array (Form w L)} {signs images} {t : Fork w L Bool} {path : Region w L}
    (each : ∀ (k : Nat) F, forms[k]? = some F → (signs.getD (images.getD k 0) .any).Hold (F.value θ))
    (h : (of forms t path).always signs images) (on : path.Holds θ) : t.Gives θ true := by
  induction t generalizing path with
  | leaf => exact h
  | stuck => cases h
  | ask s F next ih =>
    simp only [of] at h
    split at h; exact .inl ⟨(on.known F).within ‹_›, ih _ h on⟩
    split at h; exact .inr ⟨hold_others.1 ((on.known F).within ‹_›), ih _ h on⟩
    split at h
    case isFalse => cases h
    have both := joined_always h (each _ F ‹_›)
    by_cases yes : s.Hold (F.value θ)
    · have k := (on.known F).meet yes; exact .inl ⟨yes, ih _ (both.1 k) (on.narrow k)⟩
    · have k := (on.known F).meet (hold_others.2 yes); exact .inr ⟨yes, ih _ (both.2 k) (on.narrow k)⟩

/-- Distinct rows, and a hint of where each is. -/
structure Table (n : Nat) where
  rows : Array (Vec n) := #[]
  places : Std.HashMap (Array Int) Nat := {}

def Table.add {n} (t : Table n) (g : Vec n) : Table n :=
  if t.places.contains g.toArray then t else let k := t.rows.size; ⟨t.rows.push g, t.places.insert g.toArray k⟩

/-- Past the end if it is missing. -/
def Table.place {n} (t : Table n) (g : Option (Vec n)) : Nat :=
  let k := g.elim 0 (t.places.getD ·.toArray 0)
  if t.rows[k]? = g then k else t.rows.size

theorem Table.place_holds {R : Region w L} (inR : R.Holds θ) (t : Table (w + 1)) {g : Option _} {x : K}
    (h : ∀ u ∈ g, ∀ s : Signs, s.Hold (lifted θ u) → s.Hold x) : ((signsOn R t.rows).getD (t.place g) .any).Hold x := by
  cases e : t.rows[t.place g]? with
  | none => simpa [signsOn, e] using Signs.hold_any
  | some u =>
    refine h u ?_ _ (signsOn_hold inR e)
    simp only [place] at e; split at e
    · exact Eq.trans (Eq.symm ‹_›) e
    · simp at e

def look (P : Problem d f) (tree : Tree (d + f)) (elements : Array (Perm d)) :
    Result (Region (d + f) P.rule.usesExp → Array Bool × Array Bool) :=
  let (never, sure) := (notA P tree .one, surelyB P tree .one)
  match (gather never (4000000, #[])).bind (gather sure) with
  | none => .error (.unconfirmed "the tree has too many paths")
  | some (_, forms) => do
    let rows := forms.map row
    require (rows.all (·.isSome)) "corners need a tree whose forms are linear"
    let table : Table _ := elements.foldl (init := {}) fun t ψ => rows.foldl (init := t) fun t g => g.elim t (t.add <| renamed ψ ·)
    let images := elements.map fun ψ => rows.map fun g => table.place (g.map (renamed ψ))
    let (never, sure) := (Plan.of forms never [], Plan.of forms sure [])
    .ok fun R => let signs := signsOn R table.rows; (images.map (never.always signs), images.map (sure.always signs))

theorem images_hold {laws : L → ExpLaws K} {p v} {R : Region (d + f) L} (inR : R.Holds (place laws p v)) (t : Table (d + f + 1))
    (forms : Array (Form (d + f) L)) (ψ : Perm d) (k : Nat) (F) (h : forms[k]? = some F) :
    ((signsOn R t.rows).getD (((forms.map row).map fun g => t.place (g.map (renamed ψ))).getD k 0) .any).Hold
      (F.value (place laws (ψ.move p) v)) := by
  rw [Array.getD_eq_getD_getElem? (i := k)]
  simp only [Array.getElem?_map, h, Option.map_some, Option.getD_some]
  refine t.place_holds inR fun _ m s holds => ?_
  obtain ⟨g, e, rfl⟩ := Option.map_eq_some_iff.1 m
  exact (row_holds e).1 (lifted_renamed (K := K) (L := L) ψ g ▸ holds)

def sight (P : Problem d f) : Regions.Sight P where
  look := look P
  sound := by
    intro tree elements see looked plain faithful K _ _ laws v p h R allowed inG inR
    simp only [look] at looked
    split at looked
    · cases looked
    obtain ⟨_, -, ⟨⟩⟩ := bind_ok.1 looked
    constructor <;> intro k marked <;> rw [Array.getElem?_map, Array.getElem?_map, Option.map_map, Option.map_eq_some_iff] at marked <;>
      refine marked.imp fun g => .imp_right fun always => ?_ <;>
      have gives := Plan.always_gives (images_hold inR _ _ g) always nofun
    · exact notA_gives (ψ := .one) faithful gives
    · exact (surelyB_gives faithful gives).imp_left fun stays member =>
        stays_allowed_after (χ := g.comp h) (Bool.and_eq_true_iff.1 plain).2 allowed (member.comp inG) .one stays

def sightFor (P : Problem d f) (corners : Bool) : Regions.Sight P := if corners then sight P else Regions.lookedUp P

end ExactRetarget.Checker.Corners
