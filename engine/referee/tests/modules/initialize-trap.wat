;; refused: "start-up fails (trap"
(module (memory (export "memory") 1) (func (export "_initialize") unreachable) (func (export "IaMain")))
