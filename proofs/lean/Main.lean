import Checker
import Checker.Print

/-!
`checker CERTIFICATE` prints one line of JSON. It exits with 0 if all is confirmed, 1 if the certificate is refused,
and 3 if some part is unconfirmed.
-/

open ExactRetarget.Checker

def quoted (s : String) : String :=
  let escaped (c : Char) :=
    if c < ' ' || c = '"' || c = '\\' then "\\u00" ++ (BitVec.ofNat 8 c.toNat).toHex else c.toString
  "\"" ++ String.join (s.toList.map escaped) ++ "\""

def listed (items : List String) : String := "[" ++ ", ".intercalate items ++ "]"

def texts (items : List String) : String := listed (items.map quoted)

def answer (status : String) (code : UInt32) (fields : List (String × String)) : IO UInt32 := do
  let written := (("status", quoted status) :: fields).map fun (key, value) => s!"{quoted key}: {value}"
  IO.println ("{" ++ ", ".intercalate written ++ "}")
  return code

def main (arguments : List String) : IO UInt32 := do
  let [path] := arguments | IO.eprintln "usage: checker CERTIFICATE"; return 2
  let .ok bytes ← (IO.FS.readBinFile path).toBaseIO | IO.eprintln s!"cannot read {path}"; return 2
  match check bytes with
  | .error (.refused why) => answer "refused" 1 [("reason", quoted why)]
  | .error (.unconfirmed what) => answer "unconfirmed" 3 [("unconfirmed", texts [what])]
  | .ok { certificate, confirmed, gaps } =>
    let left := gaps ++ (certificate.stated.filter (· ∉ confirmed)).map (Print.bound certificate.toNamed)
    let rows := Print.problem certificate.toNamed ++ [("states", certificate.question)]
    let fields := [
      ("problem", listed (rows.map fun (label, text) => texts [label, text])),
      ("confirmed", texts (confirmed.map (Print.bound certificate.toNamed))),
      ("unconfirmed", texts left),
      ("assumptions", texts (Print.assumptions certificate.toNamed))]
    if left.isEmpty then answer "confirmed" 0 fields else answer "unconfirmed" 3 fields
