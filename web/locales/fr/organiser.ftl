notice-coded-contest = Le concours est créé. Donnez aux participants l’adresse de cette page et le code d’accès.
notice-private-contest = Le concours est créé. Seuls ses membres peuvent le voir : faites entrer les participants depuis cette page.
package-added = Le jeu a passé ses contrôles : c’est la version { $version } de { $game }.
package-known = Ces fichiers sont déjà la version { $version } de { $game } : rien n’a été ajouté.
package-newest = La plus récente est la version { $version }.
package-kept = Un concours garde sa version tant que vous n’en changez pas dans ses réglages.
package-new-contest = Nouveau concours avec la version { $version }
