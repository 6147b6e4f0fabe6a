phrase-it-ran-out-of-fuel-look-for-an-endless-loop-or-search-less = il a épuisé son carburant : cherchez une boucle sans fin, ou explorez moins
phrase-it-ran-out-of-stack-look-for-endless-recursion-or-a-huge-local-array = il a épuisé sa pile : cherchez une récursion sans fin ou un énorme tableau local
phrase-it-aborted-or-reached-code-marked-unreachable = il s’est interrompu, ou a atteint du code déclaré inaccessible
phrase-it-used-an-address-outside-its-memory-a-bad-pointer-or-index = il a utilisé une adresse hors de sa mémoire : un pointeur ou un indice est faux
phrase-it-divided-an-integer-by-zero = il a divisé un entier par zéro
phrase-an-integer-division-or-conversion-overflowed = une division ou une conversion d’entiers a débordé
phrase-it-converted-nan-to-an-integer = il a converti NaN en entier
phrase-it-called-through-a-bad-function-pointer = il a appelé un pointeur de fonction invalide
