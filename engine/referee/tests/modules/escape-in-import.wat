;; refused: "env.\u{1b}[2J"
(module (import "env" "\1b[2J" (func)) (memory (export "memory") 1) (func (export "IaMain")))
