error-title = Cela n’a pas fonctionné
error-to-contests = Voir les concours
error-to-home = Page d’accueil
error-forged = Ce formulaire est périmé ou provient d’un autre site. Revenez en arrière, rechargez la page et renvoyez-le. Les cookies doivent être autorisés.
error-unreadable = Le formulaire n’est pas arrivé en entier. Revenez en arrière et renvoyez-le.
error-oversized = Cela dépasse la taille que ce serveur accepte. Vérifiez que vous avez choisi le bon fichier.
error-sign_in_required = Connectez-vous d’abord.
error-wrong_credentials = Identifiant ou mot de passe incorrect.
error-wrong_password = Le mot de passe actuel est incorrect.
error-sign_up_closed = Les inscriptions sont fermées. Demandez un compte à l’organisateur.
error-join_required = Rejoignez d’abord le concours, avec le code fourni par l’organisateur.
error-wrong_join_code = Ce n’est pas le code d’accès de ce concours.
error-not_open_yet = Ce concours n’accepte pas encore d’envois. Vous pouvez déjà préparer votre bot.
error-deadline_passed = La date limite est passée : les bots ne peuvent plus changer.
error-disqualified = { $name } est disqualifié. Adressez-vous à l’organisateur.
error-not_published = Ce module n’a pas été publié.
error-not_found = Il n’y a rien à cette adresse. Elle est peut-être mal saisie, ou son contenu a été retiré ou n’est pas encore dévoilé.
error-logs_dropped = Les journaux de cette partie ont été effacés pour faire de la place. Lancez un défi pour en obtenir de nouveaux.
error-login_taken = L’identifiant « { $name } » est déjà pris. Choisissez-en un autre.
error-slug_taken = Un autre concours porte le nom court « { $name } ». Choisissez-en un autre.
error-too_many_bots =
    { $count ->
        [one] Ce concours autorise un bot par personne. Envoyez une nouvelle version sous le nom « { $name } », ou retirez ce bot.
       *[other] Ce concours autorise { $n } bots par personne. Envoyez une nouvelle version sous le nom « { $name } », ou retirez un bot.
    }
error-conflict = C’est impossible pour le moment.
error-too_large = Le fichier dépasse { $n } Mio.
error-invalid = Vérifiez le champ « { $field } ».
error-bot_refused = Ce fichier a été refusé. Rien n’a changé au classement.
error-too_many_requests =
    { $count ->
        [one] Trop de tentatives. Patientez une minute.
       *[other] Trop de tentatives. Patientez { $n } minutes.
    }
error-unavailable = Le serveur ne parvient pas à joindre sa base de données. Réessayez dans un instant.
error-internal = Le serveur a rencontré une erreur interne. Réessayez, et prévenez l’organisateur si cela persiste.
