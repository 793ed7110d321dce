import Checker.Mdp.Witnesses

/-! # `domination` with no list of options: witnesses receive, and covers and embeddings account for what is moved -/

namespace ExactRetarget.Checker.Markov

open Spec Signs Shape
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {d f n : Nat} {M : Mdp d f} {v : Point K f} {x : K} {D : Discount} {y θ : Point K d} {top : K}
  {ψ : Perm d} {Ψ : List (Perm d)} {each : Signs}

theorem inner_move (ψ : Perm d) (y θ : Point K d) : inner (ψ.move y) (ψ.move θ) = inner y θ := by
  have listed (g : Fin d → K) : List.ofFn g = (List.finRange d).map g := by simp [List.finRange, Function.comp_def]
  rw [inner, inner, listed, listed, ← sum_permuted (finRange_permuted ψ)]
  simp [Perm.move, Function.comp_def]

def Quotients.move (ψ : Perm d) (q : Quotients d) : Quotients d := ⟨.ofFn fun i => q.above[ψ.back i], q.below⟩

theorem Quotients.eval_move (q : Quotients d) : (q.move ψ).eval x = ψ.move (q.eval x) := by
  funext i; simp [Quotients.move, Quotients.eval, Perm.move]

/-- The values of g, each once, without holding all of them at a time. -/
def distinctly {α β : Type} [BEq β] [Hashable β] (g : α → β) (xs : List α) : List β :=
  (xs.foldl (fun (set : Std.HashSet β) a => set.insert (g a)) ∅).toList

theorem mem_distinctly {α β : Type} [BEq β] [LawfulBEq β] [Hashable β] (g : α → β) {xs : List α} {a} (m : a ∈ xs) : g a ∈ distinctly g xs := by
  suffices ∀ set : Std.HashSet β, g a ∈ set ∨ a ∈ xs → g a ∈ xs.foldl (fun set a => set.insert (g a)) set from
    Std.HashSet.mem_toList.2 (this _ (.inr m))
  clear m
  induction xs with
  | nil => simp
  | cons b xs ih => exact fun set h => ih _ (by rw [List.mem_cons] at h; rcases h with h | h | h <;> simp [h])

def mixture : List (Rat × Quotients d) → Quotients d
  | [] => .of fun _ => 0
  | (c, q) :: rest => let r := mixture rest
    ⟨.ofFn fun i => Poly.plus (Poly.scale c (Poly.times q.above[i] r.below)) (Poly.times r.above[i] q.below), Poly.times q.below r.below⟩

theorem mixture_le (fits : D.Fits M v x) {parts : List (Rat × Quotients d)} (h : ∀ e ∈ parts, 0 < e.1 ∧ D.defined e.2 ∧ inner (e.2.eval x) θ ≤ top) :
    0 < Poly.eval x (mixture parts).below ∧ inner ((mixture parts).eval x) θ ≤ embed (parts.map (·.1)).sum * top := by
  induction parts with
  | nil =>
    refine ⟨by simpa [mixture, Quotients.of, Poly.eval_of] using OrderedRing.zero_lt_one, ?_⟩
    rw [mixture, Quotients.eval_of]
    exact Std.le_of_eq ((dot_nothing θ).trans (by simp [Semiring.zero_mul]))
  | cons e rest ih =>
    obtain ⟨c, q⟩ := e
    obtain ⟨⟨weight, defined, le⟩, others⟩ := List.forall_mem_cons.1 h
    obtain ⟨positive, bound⟩ := ih others
    have defined : 0 < Poly.eval x q.below := (fits.signs _).pos defined
    have le := OrderedRing.mul_le_mul_of_nonneg_left le (Std.le_of_lt (embed_pos weight))
    clear h ih others
    refine ⟨by rw [mixture, Poly.eval_times]; exact OrderedRing.mul_pos defined positive, ?_⟩
    rw [inner_comm, inner_linear θ (z := q.eval x) (w := (mixture rest).eval x) (embed c) 1 fun i => by
      simp only [mixture, Quotients.eval, Fin.getElem_fin, Vector.getElem_ofFn, Poly.eval_plus, Poly.eval_scale, Poly.eval_times]
      clear le bound; grind]
    simp only [inner_comm θ, List.map_cons, List.sum_cons, embed_add] at le ⊢; grind

/-- The first state, the target's, and the image of each state. -/
abbrev Embedding (n : Nat) := Fin n × Fin n × Vector (Fin n) n

/-- All that the comparisons draw on. -/
structure Grounds (M : Mdp d f) where
  D : Discount
  N : Known M
  members : SetName → List (Quotients d)
  mixtures : List (List (Rat × Quotients d))
  embeddings : List (Embedding M.n)

structure Grounds.Valid (v : Point K f) (x : K) (G : Grounds M) : Prop where
  fits : G.D.Fits M v x
  plain : plainly M
  known : G.N.Valid v x
  members : ∀ s, ∀ q ∈ G.members s, Has M v (q.eval x) s

variable {G : Grounds M} {t : SetName}

/-- No option of the set is worth more than `top` at θ, whose coordinates have these signs. -/
structure Capped (M : Mdp d f) (v : Point K f) (each : Signs) (t : SetName) (θ : Point K d) (top : K) : Prop where
  signs : ∀ i, each.Hold (θ i)
  le : ∀ y, Has M v y t → inner y θ ≤ top

def Grounds.outdone (G : Grounds M) (each : Signs) (Ψ : List (Perm d)) (t : SetName) (q : Quotients d) : Bool :=
  let mixed := (G.mixtures.filter fun parts =>
    (parts.map (·.1)).sum = 1 && parts.all fun e => 0 < e.1 && G.D.defined e.2 && e.2 ∈ G.members t).map mixture
  (distinctly q.move Ψ).all fun image => (G.members t ++ mixed).any (G.D.outdoes each · image)

theorem Grounds.Valid.outdone (h : G.Valid v x) (cap : Capped M v each t θ top) {q} (k : G.outdone each Ψ t q) (m : ψ ∈ Ψ) :
    inner (ψ.move (q.eval x)) θ ≤ top := by
  obtain ⟨r, mr, beats⟩ := List.any_eq_true.1 (List.all_eq_true.1 k _ (mem_distinctly q.move m))
  refine Std.le_trans (q.eval_move (x := x) ▸ G.D.outdoes_sound h.fits cap.signs beats) ?_
  simp only [List.mem_append, List.mem_map, List.mem_filter, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at mr
  obtain mr | ⟨parts, ⟨-, one, all⟩, rfl⟩ := mr
  · exact cap.le _ (h.members t r mr)
  · simpa [one, Semiring.one_mul] using (mixture_le h.fits fun e m => ⟨(all e m).1.1, (all e m).1.2, cap.le _ (h.members t _ (all e m).2)⟩).2

def embeds (M : Mdp d f) (b : Opening M.n) (target : Fin M.n) (first : List Nat) (entered : List (Fin M.n)) (h : Fin M.n → Fin M.n) : Bool :=
  let among (p : Point Rat M.n) (s : Fin M.n) (open_ : List Nat) := let image : Spot M.n := .of (pushed h p); open_.any (same image.point <| M.move s ·)
  among (M.move b.1 b.2) target first && entered.all fun s => (part M b.1 [b.2] s).all fun j => among (M.move s j) (h s) (part M target first (h s))

/-- State t pays at least the image of what s pays. -/
def paysMore (M : Mdp d f) (each : Signs) (ψ : Perm d) (s t : Fin M.n) : Bool :=
  (List.finRange d).all fun i => !((ofNumber (M.features t i - M.features s (ψ.back i))).times each).negative

theorem paysMore_le (signs : ∀ i, each.Hold (θ i)) {s t} (h : paysMore M each ψ s t) : dot (M.features s) (ψ.inv.move θ) ≤ dot (M.features t) θ := by
  rw [dot_move]
  refine tot_le fun i => ?_
  have := ((hold_number _).times (signs i)).nonneg (Bool.not_eq_true' _ ▸ List.all_eq_true.1 h i (List.mem_finRange i))
  rw [embed_sub] at this
  simp only [Perm.inv_inv, Perm.move]; clear h signs; grind

def Grounds.embedded (G : Grounds M) (each : Signs) (Ψ : List (Perm d)) (t : SetName) (b : Opening M.n) : Bool :=
  !G.embeddings.isEmpty && (M.criterion matches .discounted _) &&
  let entered := region M (part M b.1 [b.2]) (support (M.move b.1 b.2))
  let firsts := M.starts.map fun s => (s, (numbers M s).filter fun k => sure G.D M (s, k) t)
  let usable := G.embeddings.filter fun e => e.1 = b.1 && firsts.any fun first => first.1 = e.2.1 && embeds M b e.2.1 first.2 entered (e.2.2[·])
  Ψ.all fun ψ => usable.any fun e => ((power M).isSome || paysMore M each ψ b.1 e.2.1) && entered.all fun s => paysMore M each ψ s e.2.2[s]

theorem Grounds.Valid.embedded (h : G.Valid v x) (cap : Capped M v each t θ top) {b} (k : G.embedded each Ψ t b) (m : ψ ∈ Ψ) (o : Opens M v b y) :
    inner (ψ.move y) θ ≤ top := by
  simp only [Grounds.embedded, Bool.and_eq_true, List.all_eq_true, List.any_eq_true, List.mem_filter, List.mem_map, decide_eq_true_eq] at k
  obtain ⟨⟨_, target, image⟩, ⟨-, -, _, ⟨s, ms, rfl⟩, rfl, maps⟩, starts, later⟩ := k.2 ψ m
  have discounted := k.1.2
  clear k
  cases e : M.criterion <;> simp only [e, reduceCtorEq] at discounted
  simp only [embeds, Bool.and_eq_true, List.all_eq_true, List.any_eq_true, same_iff, Spot.point_of] at maps
  obtain ⟨a, z, follows, first, steady, rfl⟩ := o
  obtain ⟨c, w, open_, solves, le⟩ := Embeds.outdoes (start := b.1) (k := b.2) (target := s) (h := (image[·]))
    (r := fun s => dot (M.features s) θ) (r' := fun s => dot (M.features s) (ψ.inv.move θ)) (h.fits.proper.contracts e)
    ⟨fun s ne => (region_closed _ _).1 s (mem_support.2 ne), (region_closed _ _).2, maps.1.imp fun _ k => ⟨k.1, k.2.symm⟩,
      fun s ms j mj => (maps.2 s ms j mj).imp fun _ k => ⟨k.1, k.2.symm⟩⟩ (first ▸ follows.part b.1) (steady.solves e)
    fun s ms => paysMore_le cap.signs (later s ms)
  have begins : c s ∈ numbers M s ∧ sure G.D M (s, c s) t := by simpa [part] using open_ s
  have legal : Follows (numbers M) c := fun u => by
    by_cases same : u = s
    · exact same ▸ begins.1
    · simpa [part, same] using open_ u
  refine Std.le_trans ?_ (cap.le _ (Opens.has (b := (s, c s)) h.fits h.plain
    ⟨c, w, legal, rfl, steady_of_solves (fun u => legal_of_mem (legal u)) e solves, rfl⟩ ms begins.2))
  rw [← inner_move ψ.inv, inv_move, inner_option, inner_option]
  cases scaled : power M
  · have := paysMore_le cap.signs (by simpa [scaled] using starts : paysMore M each ψ b.1 s)
    simp only [Option.elim]; clear maps later open_ legal; grind
  · exact OrderedRing.mul_le_mul_of_nonneg_left le (h.fits.proper.scale scaled)

/-- On average, an option in a destination is a mixture of what its states pay, and of nothing if the episode can end. -/
def Grounds.hull (G : Grounds M) (each : Signs) (Ψ : List (Perm d)) (s t : SetName) : Bool :=
  (M.criterion matches .average) && (destinationOf M s).any fun states =>
    states.all (fun u => G.outdone each Ψ t (.of (M.features u))) && (endless M || G.outdone each Ψ t (.of fun _ => 0))

theorem Grounds.Valid.hull (h : G.Valid v x) (cap : Capped M v each t θ top) {s} (k : G.hull each Ψ s t) (m : ψ ∈ Ψ) (has : Has M v y s) :
    inner (ψ.move y) θ ≤ top := by
  simp only [Grounds.hull, Bool.and_eq_true, Option.any_eq_true, List.all_eq_true, Bool.or_eq_true] at k
  obtain ⟨average, states, named, corners, ends⟩ := k
  cases e : M.criterion <;> simp only [e, reduceCtorEq] at average
  obtain ⟨start, ms, a, z, follows, steady, inside, worth⟩ := has.lies h.fits.proper h.plain named
  have corner {p} (k : G.outdone each Ψ t (.of p)) : dot p (ψ.inv.move θ) ≤ top := by
    have := h.outdone cap k m
    rwa [← inner_move ψ.inv, inv_move, Quotients.eval_of] at this
  rw [← inner_move ψ.inv, inv_move, worth]
  refine Std.le_trans (inner_rises (z := fun _ => top) (steady.nonneg h.fits.proper) fun u ne => corner (corners u (inside u ne))) ?_
  rw [inner_comm, inner_tot, tot_mul]
  obtain ⟨most, whole⟩ := steady.mass h.fits.proper.rows e ms follows
  rcases ends with goes | zero
  · exact Std.le_of_eq ((congrArg _ (whole goes)).trans (Semiring.mul_one _))
  · exact Std.le_trans (OrderedRing.mul_le_mul_of_nonneg_left most (dot_nothing (K := K) _ ▸ corner zero)) (Std.le_of_eq (Semiring.mul_one _))

def Grounds.reaches (G : Grounds M) (each : Signs) (Ψ : List (Perm d)) (s t : SetName) : Bool :=
  G.hull each Ψ s t || (sources M s).all fun b => (G.N.opened b).any (·.all (G.outdone each Ψ t)) || G.embedded each Ψ t b

theorem Grounds.Valid.reaches (h : G.Valid v x) (cap : Capped M v each t θ top) {s} (k : G.reaches each Ψ s t) (m : ψ ∈ Ψ) (has : Has M v y s) :
    inner (ψ.move y) θ ≤ top := by
  simp only [Grounds.reaches, Bool.or_eq_true, List.all_eq_true, Option.any_eq_true] at k
  rcases k with k | k
  · exact h.hull cap k m has
  obtain ⟨b, mb, -, o⟩ := has.opens h.fits.proper h.plain
  obtain ⟨all, listed, k⟩ | k := k b mb
  · obtain ⟨q, mq, rfl⟩ := h.known.opened listed o
    exact h.outdone cap (k q mq) m
  · exact h.embedded cap k m o

def Grounds.rivals (G : Grounds M) (each : Signs) (Ψ : List (Perm d)) : Bool :=
  G.reaches each Ψ .A .B && (M.B.isNone || (openings M).all fun b => sure G.D M b .A || sure G.D M b .B ||
    (G.N.opened b).any (·.all fun q => G.outdone each [.one] .B q || G.outdone each Ψ .C q) ||
    G.embedded each [.one] .B b || G.embedded each Ψ .C b)

theorem Grounds.Valid.rivals (h : G.Valid v x) {η top'} (here : Capped M v each .B η top') (cap : Capped M v each .C θ top)
    (k : G.rivals each Ψ) (m : ψ ∈ Ψ) (has : Has M v y .C) : inner y η ≤ top' ∨ inner (ψ.move y) θ ≤ top := by
  simp only [Grounds.rivals, Bool.and_eq_true, Bool.or_eq_true, List.all_eq_true, Option.any_eq_true, Option.isNone_iff_eq_none] at k
  by_cases inA : Has M v y .A
  · exact .inr (h.reaches ⟨cap.signs, fun y k => cap.le y k.any⟩ k.1 m inA)
  rcases k.2 with rest | k
  · exact .inl (here.le y (by simp only [Has, rest]; exact ⟨has, inA⟩))
  obtain ⟨b, -, mb, o⟩ := has.opens h.fits.proper h.plain
  obtain (((k | k) | ⟨all, listed, k⟩) | k) | k := k b mb
  · exact (inA (o.has h.fits h.plain (mem_openings.1 mb).1 k)).elim
  · exact .inl (here.le y (o.has h.fits h.plain (mem_openings.1 mb).1 k))
  · obtain ⟨q, mq, rfl⟩ := h.known.opened listed o
    exact (k q mq).imp (h.outdone (ψ := .one) here · (.head _)) (h.outdone cap · m)
  · exact .inl (h.embedded (ψ := .one) here k (.head _) o)
  · exact .inr (h.embedded cap k m o)

/-! ## One to one -/

def Grounds.inside (G : Grounds M) (Ψ : List (Perm d)) (s t : SetName) : Bool :=
  (G.N.all s).any (·.all fun q => (distinctly q.move Ψ).all fun image => (G.members t).any (G.D.equal image))

/-- Each takes the first free option that equals it, or else outdoes it. The result is tested. -/
def Grounds.matching (G : Grounds M) (each : Signs) (t : SetName) (images : List (Quotients d)) : List (Quotients d × Quotients d) :=
  let equal := images.filterMap fun q => ((G.members t).find? (G.D.equal q)).map (q, ·)
  images.foldl (init := equal) fun pairs q => if pairs.any (·.1 = q) then pairs else
    (q, ((G.members t).find? fun r => G.D.outdoes each r q && pairs.all (G.D.apart ·.2 r)).getD q) :: pairs

def Grounds.below (G : Grounds M) (each : Signs) (Ψ : List (Perm d)) (s t : SetName) : Bool :=
  (G.N.all s).any fun all => (distinctly (fun ψ => all.map (·.move ψ)) Ψ).all fun images =>
    let pairs := G.matching each t images
    images.all (fun q => pairs.any (·.1 = q)) && pairs.all (fun e => e.2 ∈ G.members t && G.D.outdoes each e.2 e.1) &&
      pairs.all fun e => pairs.all fun e' => e.1 = e'.1 || G.D.apart e.2 e'.2

theorem sub_of_nodup {α : Type} {xs ys : List α} (distinct : xs.Nodup) (inside : ∀ a ∈ xs, a ∈ ys) : ∃ rest, (xs ++ rest).Perm ys := by
  classical
  induction xs generalizing ys with
  | nil => exact ⟨ys, .refl _⟩
  | cons a xs ih =>
    obtain ⟨new, distinct⟩ := List.nodup_cons.1 distinct
    obtain ⟨rest, p⟩ := ih (ys := ys.erase a) distinct fun b m => (List.mem_erase_of_ne fun (e : b = a) => new (e ▸ m)).2 (inside b (.tail _ m))
    exact ⟨rest, (p.cons a).trans (List.perm_cons_erase (inside a (.head _))).symm⟩

def vectorsOf (C : List (Offer K d)) (s : SetName) : List (Point K d) := (C.filter fun o => belongs o.inA o.inB s).map (·.vector)

theorem sets_sceneAt (C : List (Offer K d)) (p s) : (sceneAt C v p).sets s = (vectorsOf C s).map fun y => ⟨inner y p, embed 1, embed 0⟩ := by
  simp only [sceneAt, sceneOf, vectorsOf, List.filter_map, List.map_map]; rfl

theorem mem_vectorsOf {C} (h : M.Options v C) {s} : y ∈ vectorsOf C s ↔ Has M v y s := by simp [vectorsOf, has_iff h, and_assoc]

theorem inside_of_injection {C} (h : M.Options v C) {s t} (g : Point K d → Point K d) (into : ∀ y, Has M v y s → Has M v (g y) t)
    (apart : ∀ y z, Has M v y s → Has M v z s → g y = g z → y = z) (p) :
    Inside ((vectorsOf C s).map fun y => ⟨inner (g y) p, embed 1, embed 0⟩) ((sceneAt C v p).sets t) := by
  obtain ⟨rest, e⟩ := sub_of_nodup (xs := (vectorsOf C s).map g) (ys := vectorsOf C t)
    (List.pairwise_map.2 (List.Pairwise.imp_of_mem (fun my mz ne e => ne (apart _ _ ((mem_vectorsOf h).1 my) ((mem_vectorsOf h).1 mz) e))
      (h.1.sublist (List.filter_sublist.map _))))
    (List.forall_mem_map.2 fun y m => (mem_vectorsOf h).2 (into y ((mem_vectorsOf h).1 m)))
  have := e.map fun y => (⟨inner y p, embed 1, embed 0⟩ : Seen K)
  rw [List.map_append, List.map_map] at this
  exact ⟨_, sets_sceneAt C p t ▸ this⟩

omit [OrderedField K] in
theorem move_injective {y z : Point K d} (e : ψ.move y = ψ.move z) : y = z := by simpa using congrArg ψ.inv.move e

theorem Grounds.Valid.inside (h : G.Valid v x) {C} (options : M.Options v C) {s t} (k : G.inside Ψ s t) (m : ψ ∈ Ψ) (p) :
    Inside ((sceneAt C v p).sets s) ((sceneAt C v (ψ.move p)).sets t) := by
  simp only [Grounds.inside, Option.any_eq_true, List.all_eq_true, List.any_eq_true] at k
  obtain ⟨all, listed, k⟩ := k
  have := inside_of_injection options (s := s) (t := t) ψ.move (fun y has => by
    obtain ⟨q, mq, rfl⟩ := h.known.all h.fits.proper h.plain listed has
    obtain ⟨r, mr, e⟩ := k q mq _ (mem_distinctly q.move m)
    rw [← q.eval_move, G.D.equal_sound h.fits e]; exact h.members t r mr) (fun _ _ _ _ => move_injective) (ψ.move p)
  simpa only [inner_move, sets_sceneAt C p] using this

theorem Grounds.Valid.below (h : G.Valid v x) {C} (options : M.Options v C) {s t} (k : G.below each Ψ s t) (m : ψ ∈ Ψ) {p : Point K d}
    (signs : ∀ i, each.Hold (ψ.move p i)) : Below ((sceneAt C v p).sets s) ((sceneAt C v (ψ.move p)).sets t) := by
  rw [Grounds.below, Option.any_eq_true] at k
  obtain ⟨all, listed, k⟩ := k
  have image := mem_distinctly (fun ψ => all.map (·.move ψ)) m
  rw [List.all_eq_true] at k
  replace k := k _ image
  clear image
  dsimp only at k
  generalize G.matching each t _ = pairs at k
  simp only [Bool.and_eq_true, List.all_eq_true, List.any_eq_true, decide_eq_true_eq, Bool.or_eq_true, List.forall_mem_map] at k
  obtain ⟨⟨matched, good⟩, apart⟩ := k
  obtain ⟨g, spec⟩ : ∃ g : Point K d → Point K d, ∀ y, Has M v y s → ∃ e ∈ pairs, e.1.eval x = ψ.move y ∧ e.2.eval x = g y := by
    refine Classical.axiomOfChoice (r := fun y z => Has M v y s → ∃ e ∈ pairs, e.1.eval x = ψ.move y ∧ e.2.eval x = z) fun y => ?_
    by_cases has : Has M v y s
    · obtain ⟨q, mq, rfl⟩ := h.known.all h.fits.proper h.plain listed has
      obtain ⟨e, me, same⟩ := matched q mq
      exact ⟨_, fun _ => ⟨e, me, by rw [same, q.eval_move], rfl⟩⟩
    · exact ⟨y, fun k => (has k).elim⟩
  refine ⟨(vectorsOf C s).map fun y => (⟨inner y p, embed 1, embed 0⟩, inner (g y) (ψ.move p)), by rw [sets_sceneAt, List.map_map]; rfl,
    List.forall_mem_map.2 fun y my => ?_, ?_⟩
  · obtain ⟨e, me, a, b⟩ := spec y ((mem_vectorsOf options).1 my)
    have := G.D.outdoes_sound h.fits signs (good e me).2
    rwa [a, b, inner_move] at this
  rw [List.map_map]
  refine inside_of_injection options g (fun y has => ?_) (fun y z hy hz same => ?_) _
  · obtain ⟨e, me, -, b⟩ := spec y has
    exact b ▸ h.members t _ (good e me).1
  obtain ⟨e, me, a, b⟩ := spec y hy
  obtain ⟨e', me', a', b'⟩ := spec z hz
  rcases apart e me e' me' with one | two
  · exact move_injective (ψ := ψ) (by rw [← a, ← a', one])
  · exact (G.D.apart_sound h.fits two (by rw [b, b', same])).elim

/-! ## From one point to its image -/

def Grounds.bridge (G : Grounds M) (each : Signs) (Ψ : List (Perm d)) : Bridge (d + f) where
  inside := G.inside Ψ
  around s t := G.inside Ψ t s
  keeps i := Ψ.all fun ψ => (widen f ψ).back i = i
  reached up := G.reaches (if up then each else each.flip) Ψ
  below := G.below each Ψ
  rivals up := G.rivals (if up then each else each.flip) Ψ

theorem inner_facing (up) (y p : Point K d) : inner y (fun i => facing up (p i)) = facing up (inner y p) := by
  cases up
  · rw [inner_linear y (z := p) (w := p) (-1) 0 fun _ => by simp only [facing]; grind]; simp only [facing]; grind
  · rfl

theorem Grounds.Valid.spans (h : G.Valid v x) {C} (options : M.Options v C) (forth : ψ ∈ Ψ) (back : ψ.inv ∈ Ψ) {p : Point K d}
    (signs : ∀ i, each.Hold (p i)) (filled : ∀ s, (sceneAt C v p).sets s ≠ []) :
    (G.bridge each Ψ).Spans (sceneAt C v p) (sceneAt C v (ψ.move p)) := by
  have capped (up t) {q : Point K d} (signs : ∀ i, each.Hold (q i)) :
      Capped M v (if up then each else each.flip) t (fun i => facing up (q i)) (best up ((sceneAt C v q).sets t)) :=
    ⟨fun i => by cases up; exact (signs i).flip; exact signs i, fun y has => inner_facing up y q ▸
      le_greatest ((mem_sceneAt options).2 ⟨y, has, rfl⟩) fun o => facing up o.utility⟩
  have there (i) : each.Hold (ψ.move p i) := signs _
  refine ⟨⟨fun _ _ k => h.inside options k forth p, fun _ _ k => ?_, fun i k => ?_, fun up s t k => greatest_le (filled s) fun _ m => ?_,
    fun _ _ k => h.below options k forth there⟩, fun up k _ m => ?_⟩
  · simpa only [inv_move] using h.inside options k back (ψ.move p)
  · simp only [sceneAt, sceneOf, extend_move]; exact congrArg _ (of_decide_eq_true (List.all_eq_true.1 k ψ forth))
  · obtain ⟨y, has, rfl⟩ := (mem_sceneAt options).1 m
    have := h.reaches (capped up t there) k forth has
    rwa [inner_facing, inner_move] at this
  · obtain ⟨y, has, rfl⟩ := (mem_sceneAt options).1 m
    have := h.rivals (capped up .B there) (capped up .C signs) k back has
    rwa [inner_facing, inner_facing, ← inner_move ψ (ψ.inv.move y), show ψ.move (ψ.inv.move y) = y from inv_move ψ.inv y] at this

def given (P : Problem d f) (M : Mdp d f) : Given (d + f) :=
  let paid := (power M).isNone && !(coordinateSigns P).negative && ∀ s i, 0 ≤ M.features s i
  { Shape.given P with utility := weak paid false }

theorem given_fits [Exp K] {P : Problem d f} (laws : P.rule.usesExp → ExpLaws K) (proper : Proper M v) (plain : plainly M) {C}
    (options : M.Options v C) (A : ∃ y, Has M v y .A) (B : ∃ y, Has M v y .B) {p} (allowed : Checker.Allowed P v p) : (given P M).Fits (sceneAt C v p) := by
  have some {s} (h : ∃ y, Has M v y s) : ∃ o ∈ C.map (offered p), o.isIn s :=
    let ⟨_, h⟩ := h; let ⟨_, m, k, _⟩ := (has_iff options s).1 h; ⟨_, List.mem_map_of_mem m, k⟩
  refine sceneOf_fits laws (some A) (some B) (List.forall_mem_map.2 fun o m => ⟨embed_pos (by decide), hold_weak (fun k => ?_) nofun⟩) fun i => ?_
  · simp only [Bool.and_eq_true, Option.isNone_iff_eq_none, Bool.not_eq_true', decide_eq_true_eq] at k
    obtain ⟨b, -, -, a, z, -, -, steady, e⟩ := ((has_iff options .C).2 ⟨o, m, rfl, rfl⟩).opens proper plain
    show 0 ≤ inner o.vector p
    rw [e, inner_option, k.1.1]
    exact tot_nonneg fun s => OrderedRing.mul_nonneg (steady.nonneg proper s)
      (tot_nonneg fun i => OrderedRing.mul_nonneg (embed_nonneg (k.2 s i)) ((coordinateSigns_hold allowed i).nonneg k.1.2))
  · cases i using Fin.addCases <;> simp only [given, Shape.given, Point.extend, Fin.addCases_left, Fin.addCases_right]
    · exact coordinateSigns_hold allowed _
    · exact (signsFrom_hold 0 (allowed.1 _)).cast (minus_zero _)

end ExactRetarget.Checker.Markov
