;; refused: "stallmanite_v2.random, which this release does not have"
(module (import "stallmanite_v2" "random" (func)) (memory (export "memory") 1) (func (export "IaMain")))
