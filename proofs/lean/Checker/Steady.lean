import Checker.Inhabitant
import Checker.Nearby
import Checker.Orbit
import Checker.Settings

/-!
# Upper bounds for almost every θ

The certificate's point is moved a little, so that its coordinates are distinct and its ties are gone. If all is the same near
each point of that orbit, then an orbit that looks just like it misses any given hyperplanes.
-/

namespace ExactRetarget.Checker.Steady

open Spec Linear Nearby

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f}

theorem perms_listed (d : Nat) : ∃ all : List (Perm d), ∀ φ, φ ∈ all := by
  obtain ⟨all, h⟩ := functions_listed (d := d) d
  classical
  refine ⟨all.map fun g => if e : ∃ φ : Perm d, φ.to = g then e.choose else .one, fun φ => List.mem_map.2 ⟨φ.to, h _, ?_⟩⟩
  have e : ∃ ψ : Perm d, ψ.to = φ.to := ⟨φ, rfl⟩
  rw [dif_pos e]; exact Perm.ext (congrFun e.choose_spec)

theorem soon_perms {Q : Perm d → K → Prop} (h : ∀ φ, Soon (Q φ)) : Soon fun t => ∀ φ, Q φ t :=
  let ⟨all, m⟩ := perms_listed d; (Soon.all (xs := all) fun φ _ => h φ).imp fun _ h φ => h φ (m φ)

theorem exists_ray (p : Point K d) (planes : List (Hyperplane K d)) :
    ∃ u, Soon fun t => ∀ φ : Perm d, ∀ h ∈ planes, dot h.x (φ.move (ray p u t)) ≠ h.c := by
  obtain ⟨all, listed⟩ := perms_listed d
  obtain ⟨u, across⟩ := exists_across (K := K) (all.flatMap fun φ => planes.map fun h => φ.inv.move h.x) fun x m => by
    obtain ⟨φ, -, m⟩ := List.mem_flatMap.1 m
    obtain ⟨h, -, rfl⟩ := List.mem_map.1 m
    obtain ⟨i, ne⟩ := h.proper
    exact ⟨φ.back i, by simpa [Perm.move, Perm.inv] using ne⟩
  refine ⟨u, soon_perms fun φ => Soon.all fun h m => ?_⟩
  simp only [dot_move]
  exact ray_leaves (.inr (across _ (List.mem_flatMap.2 ⟨φ, listed φ, List.mem_map_of_mem m⟩)))

theorem without_single {S : Setting K d} {planes p} :
    (S.without planes).Θ (single p) ↔ S.Θ (single p) ∧ ∀ φ : Perm d, ∀ h ∈ planes, dot h.x (φ.move p) ≠ h.c := by
  simp only [Setting.without, Perm.act_single, single_ne_zero, forall_eq]

/-! ## Two orbits that look alike -/

/-- No permutation but the identity keeps it. -/
def Free (θ : Parameter K d) : Prop := ∀ g h : Perm d, g.act θ = h.act θ → g = h

omit [OrderedField K] in
theorem free_single {p : Point K d} (distinct : ∀ i j, p i = p j → i = j) : Free (single p) := fun g h e => by
  rw [Perm.act_single, Perm.act_single] at e
  exact congrArg Perm.inv (Perm.ext (φ := g.inv) (ψ := h.inv) fun i => distinct _ _ (congrFun (single_injective e) i))

/-- S is one orbit, and T has one like it. -/
structure Like (gens : Option (List (Perm d))) (S T : Setting K d) (θ η : Parameter K d) : Prop where
  groups : S.G = InGroup gens ∧ T.G = InGroup gens
  free : Free θ ∧ Free η
  only : ∀ x, S.Θ x → ∃ g, InGroup gens g ∧ x = g.act θ
  inside : ∀ g, InGroup gens g → (S.Θ (g.act θ) ↔ T.Θ (g.act η))
  wins : ∀ g, InGroup gens g → S.Θ (g.act θ) → ∀ w, S.Wins w (g.act θ) ↔ T.Wins w (g.act η)

variable {gens : Option (List (Perm d))} {S T : Setting K d} {θ η : Parameter K d}

omit [OrderedField K] in
theorem orbit_act (group : S.G = InGroup gens) {g} (inG : InGroup gens g) {x} :
    S.Orbit (g.act θ) x ↔ ∃ h, InGroup gens h ∧ x = h.act θ ∧ S.Θ (h.act θ) := by
  rw [Setting.Orbit, group]
  exact ⟨fun ⟨inΘ, h, m, e⟩ => ⟨h.comp g, m.comp inG, e, by rwa [e] at inΘ⟩,
    fun ⟨h, m, e, inΘ⟩ => ⟨e ▸ inΘ, h.comp g.inv, m.comp inG.inv, by rw [Perm.comp_act, Perm.inv_act, e]⟩⟩

omit [OrderedField K] in
theorem count_free (group : S.G = InGroup gens) (free : Free θ) {g} (inG : InGroup gens g) {w} {members : List (Perm d)}
    (distinct : members.Nodup) (exact : ∀ h, h ∈ members ↔ InGroup gens h ∧ S.Θ (h.act θ) ∧ S.Wins w (h.act θ)) :
    S.Count (g.act θ) w members.length := by
  refine ⟨members.map (·.act θ), nodup_map (g := fun h : Perm d => h.act θ) free distinct, List.length_map _, fun x => ?_⟩
  simp only [orbit_act group inG, List.mem_map, exact]
  exact ⟨fun ⟨h, ⟨m, inΘ, wins⟩, e⟩ => ⟨⟨h, m, e.symm, inΘ⟩, e ▸ wins⟩, fun ⟨⟨h, m, e, inΘ⟩, wins⟩ => ⟨h, ⟨m, inΘ, e ▸ wins⟩, e.symm⟩⟩

omit [OrderedField K] in
theorem Like.tendency (like : Like gens S T θ η) {n} (tends : T.Tendency n) : S.Tendency n := by
  intro x inΘ
  obtain ⟨g, inG, rfl⟩ := like.only x inΘ
  obtain ⟨a, b, ha, hb, enough⟩ := tends _ ((like.inside g inG).1 inΘ)
  have same {w k} (count : T.Count (g.act η) w k) : S.Count (g.act θ) w k := by
    obtain ⟨all, listed⟩ := perms_listed d
    obtain ⟨members, distinct, exact⟩ := select (fun h => InGroup gens h ∧ S.Θ (h.act θ) ∧ S.Wins w (h.act θ)) all
    replace exact (h) := (exact h).trans (and_iff_right (listed h))
    rw [count_unique count (count_free like.groups.2 like.free.2 inG distinct fun h => (exact h).trans <|
      and_congr_right fun m => (and_congr_right (like.wins h m · w)).trans (and_congr_left' (like.inside h m)))]
    exact count_free like.groups.1 like.free.1 inG distinct exact
  exact ⟨a, b, same ha, same hb, enough⟩

omit [OrderedField K] in
theorem Like.retargetable (like : Like gens S T θ η) {n} (h : T.Retargetable n) : S.Retargetable n := by
  intro x inΘ
  obtain ⟨g, inG, rfl⟩ := like.only x inΘ
  obtain ⟨φ, members, retargets⟩ := h _ ((like.inside g inG).1 inΘ)
  rw [like.groups.2] at members
  have across {y} (orbit : S.Orbit (g.act θ) y) (wins : S.Wins .A y) :
      ∃ h, InGroup gens h ∧ y = h.act θ ∧ T.Orbit (g.act η) (h.act η) ∧ T.Wins .A (h.act η) := by
    obtain ⟨h, m, rfl, inΘ⟩ := (orbit_act like.groups.1 inG).1 orbit
    exact ⟨h, m, rfl, (orbit_act like.groups.2 inG).2 ⟨h, m, rfl, (like.inside h m).1 inΘ⟩, (like.wins h m inΘ _).1 wins⟩
  refine ⟨φ, by rwa [like.groups.1], fun y orbit wins i => ?_⟩
  obtain ⟨h, m, rfl, orbit, wins⟩ := across orbit wins
  obtain ⟨b, stays, apart⟩ := retargets _ orbit wins i
  have here := (like.inside _ ((members i).comp m)).2 stays
  refine ⟨(like.wins _ ((members i).comp m) here _).2 b, here, fun j z ne orbit wins e => ?_⟩
  obtain ⟨k, -, rfl, orbit, wins⟩ := across orbit wins
  exact apart j _ ne orbit wins (congrArg (·.act η) (like.free.1 ((φ i).comp h) ((φ j).comp k) e))

/-! ## All is the same near the orbit -/

theorem strictly_soon {q : K → Point K d} {p : Point Rat d} (l : ∀ i, Limit (q · i) (embed (p i))) {c : Condition d} (h : strictly p c) :
    Soon fun t => c.Holds (q t) ↔ c.Holds (p.embed : Point K d) := by
  induction c <;> simp only [strictly, Bool.and_eq_true, Bool.or_eq_true, same_iff, bne_iff_ne] at h <;> simp only [Condition.Holds]
  case always | never => exact .always fun _ _ => trivial
  case and a b => exact ((a h.1).and (b h.2)).imp fun _ k => and_congr k.1 k.2
  case or a b => exact ((a h.1).and (b h.2)).imp fun _ k => or_congr k.1 k.2
  case sign s x c =>
    obtain rfl | ne := h
    · exact .always fun _ _ => by rw [dot_nothing, dot_nothing]
    refine ((Limit.dot (p := p.embed) l x).add .const).sign ?_ s
    rwa [dot_embed, ← embed_add, ← embed_zero, Ne, embed_inj]

def distinct (p : Point Rat d) : Bool := (List.finRange d).all fun i => (List.finRange d).all fun j => p i != p j || i == j

theorem distinct_soon {q : K → Point K d} {p : Point Rat d} (l : ∀ i, Limit (q · i) (embed (p i))) (h : ∀ i j, p i = p j → i = j) :
    Soon fun t => ∀ i j, q t i = q t j → i = j := by
  refine .each fun i => .each fun j => ?_
  by_cases e : i = j
  · exact .always fun _ _ _ => e
  have ne : (embed (p i) : K) ≠ embed (p j) := mt (h i j ∘ embed_inj.1) e
  refine (((l i).add ((Limit.const (a := -1)).mul (l j))).ne (b := 0) ?_).imp ?_ <;> clear l h <;> grind

/-- No form of the space that depends on the point is zero there. -/
def interior (P : Problem d f) (v : Point Rat f) (p : Point Rat d) : Bool :=
  strictly (joined p v) P.space.where && (List.finRange d).all fun i => strictly (fun _ => p i) P.space.each

theorem interior_soon {q : K → Point K d} {p : Point Rat d} {v} (l : ∀ i, Limit (q · i) (embed (p i))) (h : interior P v p)
    (apart : ∀ i j, p i = p j → i = j) : Soon fun t => P.space.Passes v.embed (q t) ↔ P.space.Passes v.embed (p.embed : Point K d) := by
  obtain ⟨whole, each⟩ := Bool.and_eq_true_iff.1 h
  have a := Soon.each fun i => strictly_soon (q := fun t _ => q t i) (fun _ => l i) (List.all_eq_true.1 each i (List.mem_finRange i))
  have b := strictly_soon (q := fun t => (q t).extend v.embed) (fun i => by
    cases i using Fin.addCases <;> simp only [Point.extend, joined, Fin.addCases_left, Fin.addCases_right]
    · exact l _
    · exact .const) whole
  refine ((a.and b).and (distinct_soon l apart)).imp fun t k => and_congr (forall_congr' k.1.1) (and_congr (extend_embed (K := K) p v ▸ k.1.2) ?_)
  exact iff_of_true (fun _ => k.2) fun _ i j e => apart i j (embed_inj.1 e)

/-- The rule on unknown outcomes, at these values of the free parameters. -/
def rule (P : Problem d f) (v : Point Rat f) : Fork d P.rule.usesExp Winner :=
  ruleFork P fun i => i.addCases (fun i => (Form.coordinate i).alone) fun k => .number (v k)

def steady (P : Problem d f) (v : Point Rat f) (p : Spot d) : Bool :=
  let fork := rule P v
  distinct p.point && (orbitOf P.generators p).any fun orbit => orbit.toList.all fun q =>
    interior P v q.point && (!filtered P.space v q.point || (near q.point fork).isSome)

variable [Exp K]

theorem who_soon (laws : P.rule.usesExp → ExpLaws K) {q : K → Point K d} {p : Point Rat d} {v w} (l : ∀ i, Limit (q · i) (embed (p i)))
    (h : near p (rule P v) = some w) : Soon fun t => who P v.embed (q t) = w :=
  (near_soon (laws := laws) l h).imp fun t => ruleFork_gives <| funext fun i => by
    cases i using Fin.addCases <;> simp only [Point.extend, Fin.addCases_left, Fin.addCases_right, Form.value_alone] <;> rfl

theorem steady_twin (laws : P.rule.usesExp → ExpLaws K) {v p} (h : steady P v p) (planes : List (Hyperplane K d)) :
    (∀ i j, (p.point.embed : Point K d) i = p.point.embed j → i = j) ∧ ∃ q : Point K d, (∀ i j, q i = q j → i = j) ∧
      (∀ φ : Perm d, ∀ h ∈ planes, dot h.x (φ.move q) ≠ h.c) ∧ ∀ g, InGroup P.generators g →
      (P.space.Passes v.embed (g.move q) ↔ P.space.Passes v.embed (g.move (p.point.embed : Point K d))) ∧
      (P.space.Passes v.embed (g.move (p.point.embed : Point K d)) →
        who P v.embed (g.move q) = who P v.embed (g.move (p.point.embed : Point K d))) := by
  simp only [steady, Bool.and_eq_true, Option.any_eq_true, List.all_eq_true, Bool.or_eq_true] at h
  obtain ⟨apart, orbit, listed, each⟩ := h
  replace apart (i j) : p.point i = p.point j → i = j := by
    simpa [Decidable.imp_iff_not_or] using List.all_eq_true.1 (List.all_eq_true.1 apart i (List.mem_finRange i)) j (List.mem_finRange j)
  obtain ⟨u, off⟩ := exists_ray (p.point.embed : Point K d) planes
  refine ⟨fun i j e => apart i j (embed_inj.1 e), ((distinct_soon (ray_limit _ u) apart).and (off.and (soon_perms fun g => ?_))).some.elim
    fun t h => ⟨ray p.point.embed u t, h⟩⟩
  by_cases inG : InGroup P.generators g
  case neg => exact .always fun _ _ m => absurd m inG
  obtain ⟨inner, rule⟩ := each (moved g p) (Bag.mem_toList.2 ((mem_orbitOf listed _).2 ⟨g, inG, rfl⟩))
  rw [moved, Spot.point_of] at inner rule
  have l (i) : Limit (fun t : K => g.move (ray p.point.embed u t) i) (embed (g.move p.point i)) := ray_limit _ u _
  have space := interior_soon l inner fun i j e => by simpa using congrArg g.to (apart _ _ e)
  obtain outside | found := rule
  · exact space.imp fun _ k _ => ⟨k, fun passes => by simp [(filtered_iff (K := K) _ (g.move p.point)).1 passes] at outside⟩
  obtain ⟨w, found⟩ := Option.isSome_iff_exists.1 found
  obtain ⟨_, here⟩ := (who_soon laws (q := fun _ => Point.embed (g.move p.point)) (fun _ => .const) found).some
  exact (space.and (who_soon laws l found)).imp fun _ k _ => ⟨k.1, fun _ => k.2.trans here.symm⟩

/-! ## The check -/

/-- The problem on one orbit, at one value of each free parameter. -/
def around (P : Problem d f) (v : Point Rat f) (p : Spot d) : Problem d f :=
  { P with ranges := fun k => equals (v k), space := { P.space with candidates := .orbit p.point } }

/-- The bound holds whichever hyperplanes are left out. -/
def Lasting (P : Problem d f) (bound : Bound) : Prop :=
  ∀ (K : Type) [OrderedField K] [Exp K], (P.rule.usesExp → ExpLaws K) → ∀ unseen (planes : Setting K d → List (Hyperplane K d)),
    bound.Holds fun T => ∃ S, P.settings K P.options unseen S ∧ T = S.without (planes S)

theorem wins_single (plain : pointwise P) (unseen) (v : Point K f) (w p) : (setting P unseen v).Wins w (single p) ↔ who P v p = w := by
  have only (w) : P.rule.Wins P.options v (single p) w ↔ w = who P v p := by
    rw [pointwise, Bool.and_eq_true] at plain
    cases e : P.rule <;> simp [e, Rule.Wins, who, favours_single] at plain ⊢
    exact ⟨fun ⟨_, e, h⟩ => single_injective e ▸ h, fun h => ⟨_, rfl, h⟩⟩
  simp [setting, only, eq_comm]

theorem steady_like (laws : P.rule.usesExp → ExpLaws K) (plain : pointwise P) (reals : P.space.candidates = .reals) {v p}
    (h : steady P v p) {unseen S} (hS : (around P v p).settings K P.options unseen S) (planes) :
    ∃ θ η, Like P.generators S ((setting P unseen v.embed).without planes) θ η := by
  obtain ⟨w, ranges, rfl⟩ := hS
  obtain rfl : w = v.embed := funext fun k => equals_holds.1 (ranges k)
  obtain ⟨apart, q, distinct, off, same⟩ := steady_twin laws h planes
  have inside (g) (inG : InGroup P.generators g) :
      (around P v p).space.Holds (InGroup P.generators) v.embed (g.act (single (p.point.embed : Point K d))) ↔
        P.space.Passes v.embed (g.move (p.point.embed : Point K d)) :=
    (and_iff_left ⟨g, inG, rfl⟩).trans (by simp only [Perm.act_single, single_ne_zero, forall_eq]; rfl)
  refine ⟨single p.point.embed, single q, ⟨rfl, rfl⟩, ⟨free_single apart, free_single distinct⟩, fun _ h => h.2,
    fun g inG => (inside g inG).trans ?_, fun g inG inΘ w => ?_⟩
  · rw [Perm.act_single, without_single, ← (same g inG).1]
    refine Iff.trans ?_ (and_iff_left fun φ : Perm d => off (φ.comp g)).symm
    simp only [setting, Space.Holds, reals, single_ne_zero, forall_eq]
    exact (and_iff_left ⟨_, rfl⟩).symm
  · rw [Perm.act_single, Perm.act_single]
    exact (wins_single plain unseen _ w _).trans ((same g inG).2 ((inside g inG).1 inΘ) ▸ (wins_single plain unseen _ w _).symm)

def nudged (p : Spot d) (ε : Rat) : Spot d := .of fun i => p.point i + ε ^ (i.val + 1)

/-- The bounds that the orbit of p gives, where it counts as the certificate's does. -/
def through (P : Problem d f) (e : Orbit P) (p : Spot d) : Option (List Bound) := do
  let v := Spot.point e.values
  let k := (← orbitOf P.generators p).size / (← orbitOf P.generators e.point).size
  if !steady P v p then none else
  (Orbit.listed (around P v p) ⟨p, e.values, k * e.forB, k * e.forA, k * e.ties, e.packing.map fun x => ⟨x.n, x.images, x.steps⟩⟩).toOption

def check (P : Problem d f) (e : Orbit P) : Result (List Bound) := do
  let _ ← Orbit.check P e
  covered (pointwise P && inRanges P (Spot.point e.values) && P.space.candidates matches .reals) "this rule has no winner nearby"
  match [0, mkRat 1 (2 ^ 10), mkRat 1 (2 ^ 30), mkRat 1 (2 ^ 100)].findSome? fun ε => through P e (nudged e.point ε) with
  | some bounds => .ok (bounds.filter (· matches .degreeAtMost _ | .tendencyAtMost _))
  | none => .error (.unconfirmed "the orbit is not shown to be steady, or the group is too large to list")

theorem sound {e : Orbit P} {bounds} (h : check P e = .ok bounds) : ∀ bound ∈ bounds, isUpper bound ∧ Lasting P bound := by
  simp only [check, bind_ok, covered_ok, Bool.and_eq_true] at h
  obtain ⟨_, -, _, ⟨⟨plain, ranges⟩, kind⟩, h⟩ := h
  have reals : P.space.candidates = .reals := by split at kind; assumption; cases kind
  split at h <;> cases h
  obtain ⟨_, -, found⟩ := List.exists_of_findSome?_eq_some ‹_›
  simp only [through, Option.bind_eq_bind, Option.bind_eq_some_iff, Option.ite_none_left_eq_some] at found
  obtain ⟨_, -, _, -, still, found⟩ := found
  intro bound m
  obtain ⟨m, upper⟩ := List.mem_filter.1 m
  have ok {x : Result (List Bound)} {a} (h : x.toOption = some a) : x = .ok a := by cases x <;> cases h; rfl
  have shown := Orbit.listed_sound _ _ _ (ok found) bound m
  refine ⟨(by cases bound <;> first | rfl | cases upper), fun K _ _ laws unseen planes => ?_⟩
  have like {S} (hS) := steady_like (unseen := unseen) (S := S) laws plain reals (by simpa using still) hS
    (planes (setting P unseen (Spot.point e.values).embed))
  cases bound <;> try cases upper
  · exact fun more => shown K laws unseen fun S hS =>
      let ⟨_, _, like⟩ := like hS; like.retargetable (more _ ⟨_, setting_mem ranges unseen, rfl⟩)
  · exact fun n above more => shown K laws unseen n above fun S hS =>
      let ⟨_, _, like⟩ := like hS; like.tendency (more _ ⟨_, setting_mem ranges unseen, rfl⟩)

end ExactRetarget.Checker.Steady
