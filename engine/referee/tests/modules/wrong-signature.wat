;; refused: "stallmanite_v1.random as () -> ()"
(module (import "stallmanite_v1" "random" (func)) (memory (export "memory") 1) (func (export "IaMain")))
