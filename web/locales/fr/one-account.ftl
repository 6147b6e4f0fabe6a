first-password-title = Choisissez votre mot de passe
first-password-about = Quelqu’un d’autre a vu le mot de passe qui vous a été remis. Choisissez le vôtre pour continuer.
waiting-title =
    { $count ->
        [one] { $n } connexion attend votre décision
       *[other] { $n } connexions attendent votre décision
    }
waiting-about = Ces personnes sont arrivées par un fournisseur d’identité ou une plateforme de cours, et ressemblent à un compte existant. Elles ne peuvent pas se connecter tant que vous n’avez pas dit qui elles sont. Elles ont pu choisir elles-mêmes leur nom ou leur adresse : vérifiez avant de les rattacher.
waiting-link = C’est { $login }
waiting-link-confirm = Donner à cette personne le compte { $login }, avec son travail et ses notes ?
waiting-separate = Quelqu’un d’autre : créer un compte
waiting-dismiss = Ignorer
trust-title = Domaines de confiance
field-trusted_domains = Domaines
hint-trusted_domains = Par exemple, example.edu. Qui se connecte avec une adresse ou un nom d’utilisateur d’un tel domaine reçoit aussitôt le compte correspondant. N’indiquez un domaine que si personne ne peut y choisir sa propre adresse.
merge-title = Fusionner avec un autre compte
merge-about = Si une personne a deux comptes, l’autre peut reprendre les connexions, les équipes, les bots, les brouillons et les notes de { $login }, qui est alors supprimé.
merge-confirm = Fusionner { $login } avec ce compte ? C’est irréversible.
field-into = Le compte à conserver
field-team_groups = Quels groupes sont des équipes ?
hint-team_groups = Certains étudiants sont dans plusieurs groupes. Cochez les types de groupes qui sont des équipes ; les autres sont ignorés.
ruling-sign_on = Connexion rattachée
ruling-merge = Comptes fusionnés
error-sign_on_waits = Vous semblez déjà avoir un compte ici. Votre enseignant doit confirmer que c’est le vôtre : réessayez ensuite.
cause-row-groups = la colonne { $title } contient plusieurs groupes, { $groups } : choisissez lesquels sont des équipes (`team_groups`), ou ignorez cette colonne
cause-no-such-group = la liste n’a pas de groupe { $name }
cause-row-cell = la cellule { $cell } { $problem }
cause-merge-roles = dans le concours { $slug }, un compte est organisateur et l’autre étudiant : retirez d’abord l’un des deux
cause-merge-busy = un rendu de ce compte est en cours de vérification : réessayez dans un instant
cause-merge-teams = dans le concours { $slug }, les comptes sont dans des équipes différentes : sortez d’abord l’un des deux de la sienne
cause-same-account = doit être un autre compte
cause-domain = { $name } n’est pas un domaine, comme example.edu
cause-link-by-admin = seul un administrateur peut rattacher ce compte, car il n’est pas seulement celui d’un étudiant de vos concours
cause-link-only = ne va qu’avec la décision `link`
cause-same-password = ne doit pas être le mot de passe qui vous a été remis
