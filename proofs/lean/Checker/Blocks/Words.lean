import Checker.Settings

/-!
# Counting the points of a vast orbit

A point is a word in which all but a few letters are one value z. It is known by its tags: those few letters, each with
the block that it falls in. Words with the same tags are counted at once, by binomials.
-/

namespace ExactRetarget.Checker.Sizes

variable {α : Type} (z : Rat)

def letters (xs : List Rat) : List Rat := xs.foldr (fun x seen => if x = z ∨ x ∈ seen then seen else x :: seen) []

theorem letters_spec (xs) : (letters z xs).Nodup ∧ ∀ y, y ∈ letters z xs ↔ y ∈ xs ∧ y ≠ z := by
  induction xs with
  | nil => simp [letters]
  | cons x xs ih => rw [letters, List.foldr_cons, ← letters]; grind

/-- The words of this length whose letters other than z are these. It is never run. -/
def words : Nat → List Rat → List (List Rat)
  | 0, xs => if xs = [] then [[]] else []
  | n + 1, xs => (words n xs).map (z :: ·) ++ (letters z xs).flatMap fun y => (words n (xs.erase y)).map (y :: ·)

theorem mem_words {n xs word} : word ∈ words z n xs ↔ word.length = n ∧ (word.filter (· != z)).Perm xs := by
  induction n generalizing xs word with
  | zero => cases word <;> simp [words]
  | succ n ih =>
    cases word with
    | nil => simp [words]
    | cons y word =>
      by_cases h : y = z
      · simp [words, ih, h, (letters_spec z xs).2]
      · simp only [words, List.mem_append, List.mem_map, List.mem_flatMap, List.cons.injEq, ih, (letters_spec z xs).2, List.filter_cons,
          bne_iff_ne, ne_eq, h, not_false_eq_true, if_true, List.cons_perm_iff_perm_erase, List.length_cons]
        grind

theorem words_nodup (n xs) : (words z n xs).Nodup := by
  induction n generalizing xs with
  | zero => simp only [words]; split <;> simp
  | succ n ih =>
    have each (y : Rat) (xs) := nodup_map (g := (y :: ·)) (by simp) (ih xs)
    refine List.nodup_append.2 ⟨each _ _, List.pairwise_flatMap.2 ⟨fun _ _ => each _ _, (letters_spec z xs).1.imp fun ne => ?_⟩, ?_⟩
    · simp only [List.forall_mem_map]; exact fun _ _ _ _ e => ne (List.cons.inj e).1
    · simp only [List.forall_mem_map, List.forall_mem_flatMap]
      exact fun _ _ y m _ _ e => (((letters_spec z xs).2 y).1 m).2 (List.cons.inj e).1.symm

abbrev Tags (α : Type) := List (α × Rat)

def tagged (blocks : List α) (word : List Rat) : Tags α := ((blocks.zip word).filter (·.2 != z)).reverse

def pascal : Nat → Nat → Nat
  | _, 0 => 1
  | 0, _ + 1 => 0
  | n + 1, k + 1 => pascal n k + pascal n (k + 1)

theorem pascal_past {n k} (h : n < k) : pascal n k = 0 := by
  induction n generalizing k <;> cases k <;> simp_all [pascal]
  rename_i ih _; exact ih (by omega)

def choose (n : Nat) : Nat → Nat
  | 0 => 1
  | k + 1 => choose n k * (n - k) / (k + 1)

theorem choose_pascal (n k) : choose n k = pascal n k := by
  have split (n k a b) (h : k ≤ n → a + b = n + 1) : pascal n k * a + pascal n k * b = pascal n k * (n + 1) := by
    by_cases lt : n < k
    · simp [pascal_past lt]
    · rw [← Nat.mul_add, h (by omega)]
  have step (n k) : pascal n k * (n - k) = pascal n (k + 1) * (k + 1) := by
    induction n generalizing k with
    | zero => simp [pascal]
    | succ n ih =>
      rw [pascal, Nat.add_mul, ← ih, split _ _ _ _ (by omega)]
      cases k with
      | zero => simp [pascal]
      | succ k => rw [pascal, Nat.add_mul, Nat.add_sub_add_right, ih, split _ _ _ _ (by omega)]
  induction k with
  | zero => simp [choose, pascal]
  | succ k ih => rw [choose, ih, step, Nat.mul_div_cancel _ (by omega)]

/-- The ways to put more letters into a block of n outcomes that has k, each times the ways to go on. -/
def fill (block : α) (n : Nat) (later : List Rat → Tags α → Nat) : (fuel k : Nat) → List Rat → Tags α → Nat
  | 0, k, xs, tags => if n < k then 0 else choose n k * later xs tags
  | fuel + 1, k, xs, tags => if n < k then 0 else
    choose n k * later xs tags + ((letters z xs).map fun y => fill block n later fuel (k + 1) (xs.erase y) ((block, y) :: tags)).sum

theorem sum_add {β : Type} (xs : List β) (g h : β → Nat) : (xs.map fun x => g x + h x).sum = (xs.map g).sum + (xs.map h).sum := by
  induction xs <;> simp [*]; omega

theorem sum_zero {β : Type} (xs : List β) : (xs.map fun _ => 0).sum = 0 := by induction xs <;> simp_all

variable {block : α} {later : List Rat → Tags α → Nat}

theorem fill_past {n k} (h : n < k) (fuel xs tags) : fill z block n later fuel k xs tags = 0 := by cases fuel <;> simp [fill, h]

theorem fill_zero (n k xs tags) : fill z block n later 0 k xs tags = pascal n k * later xs tags := by
  rw [fill]; split <;> simp [choose_pascal, pascal_past, *]

theorem fill_succ (n fuel k xs tags) : fill z block n later (fuel + 1) k xs tags = pascal n k * later xs tags +
    ((letters z xs).map fun y => fill z block n later fuel (k + 1) (xs.erase y) ((block, y) :: tags)).sum := by
  rw [fill]; split
  · simp only [pascal_past ‹_›, fill_past z (Nat.lt_succ_of_lt ‹_›), sum_zero, Nat.zero_mul]
  · rw [choose_pascal]

theorem fill_pascal (n fuel k xs tags) : fill z block (n + 1) later fuel (k + 1) xs tags =
    fill z block n later fuel k xs tags + fill z block n later fuel (k + 1) xs tags := by
  induction fuel generalizing k xs tags with
  | zero => simp only [fill_zero, pascal, Nat.add_mul]
  | succ fuel ih => simp only [fill_succ, ih, sum_add, pascal, Nat.add_mul]; omega

/-- The number of words whose tags pass the test. -/
def tally (test : Tags α → Bool) : List (α × Nat) → List Rat → Tags α → Nat
  | [], xs, tags => if xs = [] ∧ test tags then 1 else 0
  | (block, n) :: rest, xs, tags => fill z block n (tally test rest) xs.length 0 xs tags

theorem tally_eq (test : Tags α → Bool) (sizes : List (α × Nat)) (xs tags) :
    let blocks := sizes.flatMap fun e => List.replicate e.2 e.1
    tally z test sizes xs tags = (words z blocks.length xs).countP fun word => test (tagged z blocks word ++ tags) := by
  induction sizes generalizing xs tags with
  | nil => by_cases h : xs = [] <;> simp [tally, words, tagged, h, List.countP_cons]
  | cons e sizes ih =>
    obtain ⟨block, n⟩ := e
    simp only [tally, List.flatMap_cons] at ih ⊢
    generalize sizes.flatMap _ = rest at ih
    induction n generalizing xs tags with
    | zero =>
      cases xs.length
      · simp [fill_zero, pascal, ih]
      · simp only [fill_succ, fill_past z Nat.zero_lt_one, sum_zero]; simp [pascal, ih]
    | succ n more =>
      have step : fill z block (n + 1) (tally z test sizes) xs.length 0 xs tags = fill z block n (tally z test sizes) xs.length 0 xs tags +
          ((letters z xs).map fun y => fill z block n (tally z test sizes) (xs.length - 1) 0 (xs.erase y) ((block, y) :: tags)).sum := by
        cases xs
        · simp [fill_zero, pascal, letters]
        · simp only [List.length_cons, fill_succ, fill_pascal, sum_add, pascal, Nat.add_sub_cancel]; omega
      rw [step, more, List.replicate_succ, List.cons_append, List.length_cons, words, List.countP_append, List.countP_map, List.countP_flatMap]
      congr 1
      · congr 1; funext word; simp [tagged]
      · refine congrArg _ (List.map_congr_left fun y m => ?_)
        obtain ⟨m, ne⟩ := ((letters_spec z xs).2 y).1 m
        rw [← List.length_erase_of_mem m, more, Function.comp, List.countP_map]
        congr 1; funext word; simp [tagged, ne]

end ExactRetarget.Checker.Sizes
