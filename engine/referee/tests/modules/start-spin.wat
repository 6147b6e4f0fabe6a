;; refused: "start-up runs out of fuel"
(module (memory (export "memory") 1) (func $start (loop (br 0))) (start $start) (func (export "IaMain")))
