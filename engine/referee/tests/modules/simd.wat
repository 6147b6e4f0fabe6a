;; refused: "feature that bots may not"
(module (memory (export "memory") 1) (func (export "IaMain") (drop (i32x4.relaxed_trunc_f32x4_s (v128.const i64x2 0 0)))))
