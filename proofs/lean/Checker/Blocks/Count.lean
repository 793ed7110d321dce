import Checker.Blocks.Words
import Checker.Blocks.Written

/-! # The count of an orbit, where the blocks are too large to write out -/

namespace ExactRetarget.Checker.Sizes

open Spec Shape
open Lean.Grind hiding of_decide_eq_true

variable {K : Type} [OrderedField K] {d f : Nat} {P : Problem d f} {B : Blocks d} {w : Nat → Int} {v : Point Rat f}

/-- How many outcomes of each block have each value. -/
abbrev Deal (d : Nat) := List ((Fin d × Rat) × Nat)

def Deals (pairs : List (Fin d × Rat)) (deal : Deal d) : Prop :=
  pairs.Perm (deal.flatMap fun e => List.replicate e.2 e.1) ∧ ∀ e ∈ deal, 0 < e.2

def dealOf (size : Fin d → Nat) (z : Rat) (tags : Tags (Fin d)) : Deal d :=
  tags.map (·, 1) ++ ((List.finRange d).map fun c => ((c, z), size c - tags.countP (·.1 = c))).filter (0 < ·.2)

theorem dealOf_deals {size : Fin d → Nat} {blocks : List (Fin d)} (sizes : ∀ c, blocks.count c = size c) {word : List Rat}
    (long : word.length = blocks.length) (z) : Deals (blocks.zip word) (dealOf size z (tagged z blocks word)) := by
  refine ⟨?_, List.forall_mem_append.2 ⟨List.forall_mem_map.2 fun _ _ => Nat.one_pos, fun _ m => of_decide_eq_true (List.mem_filter.1 m).2⟩⟩
  have kept (deal : Deal d) : (deal.filter (0 < ·.2)).flatMap (fun e => List.replicate e.2 e.1) = deal.flatMap fun e => List.replicate e.2 e.1 := by
    induction deal with
    | nil => rfl
    | cons e _ ih => cases h : e.2 <;> simp [h, ih]
  rw [dealOf, List.flatMap_append, kept, List.flatMap_map, List.flatMap_map]
  refine (List.filter_append_perm (·.2 != z) _).symm.trans (.append (by simpa [tagged] using (List.reverse_perm _).symm) ?_)
  refine List.perm_iff_count.2 fun (c, y) => ?_
  have spread (n : Fin d → Nat) (all : List (Fin d)) :
      (all.flatMap fun j => List.replicate (n j) (j, z)).count (c, y) = if z = y then all.count c * n c else 0 := by
    induction all with
    | nil => simp
    | cons j _ ih => by_cases h : j = c <;> by_cases e : z = y <;> simp_all [List.count_replicate, Nat.add_mul, Nat.add_comm]
  have whole : (blocks.zip word).countP (·.1 = c) = size c := by
    rw [← sizes]; rw (occs := [2]) [← List.map_fst_zip (l₁ := blocks) (l₂ := word) (by omega)]
    rw [List.count, List.countP_map]; rfl
  rw [spread, (List.nodup_finRange d).count, if_pos (List.mem_finRange c), Nat.one_mul, ← whole, tagged, List.countP_reverse,
    ← (List.filter_append_perm (·.2 != z) (blocks.zip word)).countP_eq, List.countP_append, Nat.add_sub_cancel_left]
  split
  · subst y; exact List.countP_congr fun (a, b) m => by simp [show b = z by simpa using (List.mem_filter.1 m).2]
  · exact List.count_eq_zero.2 fun m => ‹¬z = y› (Eq.symm (by simpa using (List.mem_filter.1 m).2))

variable {pairs : List (Fin d × Rat)} {deal : Deal d}

theorem Deals.mem (h : Deals pairs deal) {x} : x ∈ pairs ↔ ∃ e ∈ deal, e.1 = x := by
  simp only [h.1.mem_iff, List.mem_flatMap, List.mem_replicate]
  exact exists_congr fun e => and_congr_right fun m => ⟨(·.2.symm), fun k => ⟨Nat.ne_of_gt (h.2 e m), k.symm⟩⟩

theorem Deals.sum (h : Deals pairs deal) (g : Fin d × Rat → K) : (pairs.map g).sum = (deal.map fun e => embed (e.2 : Nat) * g e.1).sum := by
  have copies (n : Nat) (x) : ((List.replicate n x).map g).sum = embed (n : Nat) * g x := by
    induction n with
    | zero => simp [Semiring.zero_mul]
    | succ n ih => rw [List.replicate_succ, List.map_cons, List.sum_cons, ih, Rat.natCast_add, embed_add]; simp; grind
  rw [sum_permuted h.1]
  clear h
  induction deal with
  | nil => rfl
  | cons e _ ih => rw [List.flatMap_cons, sum_joined, ih, copies]; rfl

theorem Deals.alike (h : Deals pairs deal) (first : List (Seen K)) (U : Fin d × Rat → List (Seen K)) :
    Alike (first ++ pairs.flatMap U) (first ++ deal.flatMap fun e => (U e.1).map fun o => { o with weight := embed (e.2 : Nat) * o.weight }) := by
  intro g
  have flat {β : Type} (xs : List β) (U : β → List (Seen K)) (g : Seen K → K) :
      ((xs.flatMap U).map g).sum = (xs.map fun x => ((U x).map g).sum).sum := by
    induction xs with
    | nil => rfl
    | cons _ _ ih => rw [List.flatMap_cons, sum_joined, ih]; rfl
  refine ⟨?_, fun x => ?_⟩
  · rw [sum_joined, sum_joined, flat, flat, h.sum]
    refine congrArg _ (congrArg _ (List.map_congr_left fun e _ => ?_))
    induction U e.1 with
    | nil => exact Semiring.mul_zero _
    | cons _ _ ih => simp only [List.map_cons, List.sum_cons, ← ih, Semiring.left_distrib, Semiring.mul_assoc]
  · simp only [List.map_append, List.mem_append, List.map_flatMap, List.mem_flatMap, h.mem, List.map_map]
    exact or_congr_right ⟨fun ⟨_, ⟨e, m, same⟩, k⟩ => ⟨e, m, by rw [same]; exact k⟩, fun ⟨e, m, k⟩ => ⟨_, ⟨e, m, rfl⟩, k⟩⟩

def Deal.value (deal : Deal d) (x : Point Rat d) : Rat := (deal.map fun e => (e.2 : Rat) * (x e.1.1 * e.1.2)).sum

def Deal.meets (deal : Deal d) (v : Point Rat f) : Condition (d + f) → Bool
  | .sign s x c => s.has (deal.value (x <| ·.castAdd f) + utility (x <| ·.natAdd d) v + c)
  | .always => true
  | .never => false
  | .and p q => deal.meets v p && deal.meets v q
  | .or p q => deal.meets v p || deal.meets v q

def Deal.inside (deal : Deal d) (P : Problem d f) (v : Point Rat f) : Bool :=
  deal.all (fun e => passes (fun _ => e.1.2) P.space.each && match P.space.candidates with | .grid values => e.1.2 ∈ values | _ => true) &&
    deal.meets v P.space.where

def Deal.winner (deal : Deal d) (P : Problem d f) (B : Blocks d) (v : Point Rat f) (a b : Score (d + f)) : Option Winner :=
  let choice {n} (u weight : Rat) (o : Choice n) : Choice 1 := ⟨fun _ => u, o.inA, o.inB, weight, o.mark⟩
  judge a b (P.options.map (fun o => choice (deal.value o.vector) o.weight o) ++
    deal.flatMap fun e => (B.units e.1.1).map fun o => choice (o.vector 0 * e.1.2) (e.2 * o.weight) o) (joined (deal.value <| mask B ·) v)

variable {p : Point Rat (B.origin w).length}

theorem Deals.value (h : Deals ((List.finRange _).map fun k => (origin B w k, p k)) deal) (x) :
    pooled x (p.embed : Point K _) = embed (deal.value x) := by
  have := h.sum (K := K) fun e => embed (x e.1) * embed e.2
  simpa only [pooled, dot_sum, Deal.value, embed_sum, List.map_map, Function.comp_def, embed_mul, Point.embed] using this

theorem Deals.inside (h : Deals ((List.finRange _).map fun k => (origin B w k, p k)) deal) (loose : P.space.distinct = false) :
    Inside P (v.embed : Point K f) (p.embed : Point K (B.origin w).length) ↔ deal.inside P v := by
  have meets (c) : Meets (pooled (B := B) (w := w) · p.embed) (v.embed : Point K f) c ↔ deal.meets v c := by
    simp only [h.value]
    induction c <;> simp [Meets, Deal.meets, dot_embed, ← embed_add, *]
  have each (q : Rat) : (P.space.each.Holds fun _ => (embed q : K)) ∧ onGrid P (embed q : K) ↔
      (passes (fun _ => q) P.space.each && match P.space.candidates with | .grid values => q ∈ values | _ => true) = true := by
    rw [Bool.and_eq_true, ← passes_iff (K := K)]
    exact and_congr_right fun _ => by cases e : P.space.candidates <;> simp [onGrid, e]
  rw [Deal.inside, Bool.and_eq_true, ← meets, List.all_eq_true]
  refine ⟨fun k => ⟨fun e m => ?_, k.meets⟩, fun k => ⟨fun i => ?_, k.2, by simp [loose]⟩⟩
  · obtain ⟨i, -, same⟩ := List.mem_map.1 (h.mem.2 ⟨e, m, rfl⟩)
    exact same ▸ (each _).1 (k.each i)
  · obtain ⟨e, m, same⟩ := h.mem.1 (List.mem_map_of_mem (List.mem_finRange i))
    exact (each _).2 (by have := k.1 e m; rwa [same] at this)

variable [Exp K]

theorem Deals.winner (h : Deals ((List.finRange _).map fun k => (origin B w k, p k)) deal) {a b : Score (d + f)}
    (laws : (a.usesExp || b.usesExp) → ExpLaws K) {found} (judged : deal.winner P B v a b = some found) :
    verdict (sceneAt P (v.embed : Point K f) (p.embed : Point K (B.origin w).length)) a b = found := by
  rw [← judge_sound laws judged]
  refine verdict_alike (fun s => ?_) (by simp only [sceneAt, sceneOf, h.value, ← extend_embed]; rfl) a b
  have := h.alike (((P.options.map (lottery (p.embed : Point K _))).filter (·.isIn s)).map (·.toSeen))
    fun e => (((B.units e.1).map (single (embed e.2 : K))).filter (·.isIn s)).map (·.toSeen)
  simpa only [sceneAt, sceneOf, entries, List.map_append, List.filter_append, List.filter_flatMap, List.map_flatMap, List.flatMap_map,
    List.filter_map, List.map_map, Function.comp_def, Entry.isIn, lottery, single, rational, h.value, embed_mul, Point.embed] using this

/-- The number of points in Θ with this winner, on the orbit that has the values xs and elsewhere z. -/
def counted (P : Problem d f) (B : Blocks d) (w : Nat → Int) (v : Point Rat f) (a b : Score (d + f)) (z : Rat) (xs : List Rat)
    (found : Option Winner) : Nat :=
  let size (i) := ((B.size i).value w).toNat
  tally z (fun tags => let deal := dealOf size z tags; deal.inside P v && deal.winner P B v a b = found)
    ((List.finRange d).map fun i => (i, size i)) xs []

theorem counted_sound {a b} (rule : P.rule = .score a b) (laws : P.rule.usesExp → ExpLaws K) (ha : tame B a) (hb : tame B b)
    (loose : P.space.distinct = false) {z xs} (settled : counted P B w v a b z xs none = 0) (some : 0 < counted P B w v a b z xs (some .A))
    (unseen) : let S := setting (P.writtenOut B w) unseen (v.embed : Point K f)
    ∃ θ, S.Θ θ ∧ ∀ side, S.Count θ side (counted P B w v a b z xs (.some side)) := by
  intro S
  let deal (word) := dealOf (fun i => ((B.size i).value w).toNat) z (tagged z (B.origin w) word)
  let point (word : List Rat) : Point Rat (B.origin w).length := (word.getD · 0)
  let all := words z (B.origin w).length xs
  have count (found) : counted P B w v a b z xs found =
      all.countP fun word => (deal word).inside P v && (deal word).winner P B v a b = found := by
    rw [counted, tally_eq]; simp only [List.flatMap_map, List.append_nil]; rfl
  have spelt {word} (m : word ∈ all) : List.ofFn (point word) = word :=
    List.ext_getElem (by simp [((mem_words z).1 m).1]) fun i _ lt => by simp [point, lt]
  have deals {word} (m : word ∈ all) : Deals ((List.finRange _).map fun k => (origin B w k, point word k)) (deal word) := by
    have := dealOf_deals (count_one (B := B) (w := w)) ((mem_words z).1 m).1 z
    rwa [show (B.origin w).zip word = (List.finRange _).map fun k => (origin B w k, point word k) from
      List.ext_getElem (by simp [((mem_words z).1 m).1]) fun i _ lt => by
        simp [origin, point, show i < word.length by simpa [((mem_words z).1 m).1] using lt]] at this
  have inΘ {word} (m : word ∈ all) : S.Θ (Spec.single (point word).embed) ↔ (deal word).inside P v := by
    rw [← (deals m).inside (K := K) loose]
    exact space_iff.trans ⟨fun ⟨_, e, h⟩ => single_injective e ▸ h, fun h => ⟨_, rfl, h⟩⟩
  have wins {word} (m : word ∈ all) (inside : (deal word).inside P v) (side) :
      S.Wins side (Spec.single (point word).embed) ↔ (deal word).winner P B v a b = .some side := by
    cases e : (deal word).winner P B v a b
    · exact absurd (by simp [inside, e]) (List.countP_eq_zero.1 ((count _).symm.trans settled) word m)
    · rw [wins_written rule ha hb, (deals m).winner (by simpa only [rule, Rule.usesExp] using laws) e, Option.some.injEq]
  obtain ⟨seed, ms, good⟩ := List.countP_pos_iff.1 (count _ ▸ some)
  have orbit (word) : word ∈ all ↔ word.Perm seed := by
    obtain ⟨long, few⟩ := (mem_words z).1 ms
    refine (mem_words z).trans ⟨fun h => ?_, fun h => ⟨h.length_eq.trans long, (h.filter _).trans few⟩⟩
    have rest (l : List Rat) : l.Perm (l.filter (· != z) ++ List.replicate (l.length - (l.filter (· != z)).length) z) := by
      have p := List.filter_append_perm (· != z) l
      refine p.symm.trans (.append_left _ (.of_eq (List.eq_replicate_iff.2 ⟨?_, by simp⟩)))
      have := p.length_eq; rw [List.length_append] at this; omega
    have same := h.2.trans few.symm
    exact (rest word).trans (.trans (by rw [h.1, long, same.length_eq]; exact same.append_right _) (rest seed).symm)
  refine ⟨_, (inΘ ms).2 (Bool.and_eq_true_iff.1 good).1, fun side => ?_⟩
  rw [count, List.countP_eq_length_filter]
  refine ⟨(all.filter _).map fun word => Spec.single (point word).embed, ?_, List.length_map _, fun η => ?_⟩
  · refine List.pairwise_map.2 (((words_nodup z _ xs).filter _).imp_of_mem fun mx my ne e => ne ?_)
    rw [← spelt (List.mem_filter.1 mx).1, Point.embed_inj.1 (single_injective e), spelt (List.mem_filter.1 my).1]
  simp only [List.mem_map, List.mem_filter, Bool.and_eq_true, decide_eq_true_eq]
  constructor
  · rintro ⟨word, ⟨m, inside, won⟩, rfl⟩
    obtain ⟨φ, e⟩ := exists_move (p := point seed) (q := point word) (by rw [spelt m, spelt ms]; exact ((orbit _).1 m).symm)
    exact ⟨⟨(inΘ m).2 inside, φ, .full, (congrArg (fun p => Spec.single (Point.embed p : Point K _)) e).trans (φ.act_single (point seed).embed).symm⟩, (wins m inside _).2 won⟩
  · rintro ⟨⟨inside, φ, -, rfl⟩, won⟩
    have m : List.ofFn (φ.move (point seed)) ∈ all := (orbit _).2 (by
      rw (occs := [2]) [← spelt ms]
      simpa only [List.finRange, List.map_ofFn] using! (finRange_permuted φ.inv).map (point seed))
    have e : φ.act (Spec.single (point seed).embed) = Spec.single ((point (List.ofFn (φ.move (point seed)))).embed : Point K _) :=
      (φ.act_single _).trans (congrArg _ (funext fun i => by simp [point, Point.embed, Perm.move]))
    exact ⟨_, ⟨m, (inΘ m).1 (e ▸ inside), (wins m ((inΘ m).1 (e ▸ inside)) _).1 (e ▸ won)⟩, e.symm⟩

end ExactRetarget.Checker.Sizes
